import type { Schemas } from "../api/types";
import { common, eventNames } from "../language/common";
import { count, day, decimal, percent, points } from "../language/format";
import { Chart } from "../parts/chart";
import { Table } from "../parts/figures";
import { PatchSummary } from "../parts/patch_summary";
import { ServerText } from "../parts/states";
import { text } from "./text";

export function ExperimentFigures({ experiment }: { experiment: Schemas["ExperimentResult"] }) {
  const { verdict, metric, results, timeline, warnings, variants } = experiment;
  const [control = "", other = ""] = results.map(({ variant }) => variant);
  const difference = experiment.differences[metric];
  const isDecided = verdict !== "undecided";
  return (
    <>
      <p class={isDecided ? "note good" : "note"}>
        <span>
          <strong>
            {isDecided
              ? text.wins(verdict, eventNames[metric].toLowerCase())
              : difference
                ? text.undecided
                : text.tooFewUsers}
          </strong>{" "}
          {difference && text.difference(other, control, difference)}
        </span>
      </p>
      {warnings.map((warning) => (
        <p key={warning} class="note warn">
          <ServerText>{warning}</ServerText>
        </p>
      ))}
      {timeline.length > 0 && (
        <>
          <h3>{text.timeline}</h3>
          <Chart
            kind="line"
            description={text.timeline}
            formatValue={points}
            labels={timeline.map(({ at, users }) => [day(at), text.users(users)])}
            series={[
              { label: text.estimate, values: timeline.map(({ estimate }) => estimate), tones: ["accent"] },
              { label: text.low, values: timeline.map(({ low }) => low), tones: ["band"], edge: "lower" },
              { label: text.high, values: timeline.map(({ high }) => high), tones: ["band"], edge: "upper" },
            ]}
          />
        </>
      )}
      <Table
        label={text.experiment}
        head={[text.variant, common.users, ...Object.values(eventNames), "NDCG@5"]}
        rows={results.map(({ variant, users, click, contact, hire, ndcg5 }) => [
          <>
            {variant} <PatchSummary patch={variants[variant] ?? {}} />
          </>,
          count(users),
          ...[click, contact, hire].map(percent),
          decimal(ndcg5, 3),
        ])}
      />
    </>
  );
}
