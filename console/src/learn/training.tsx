import { api } from "../api/api";
import type { Schemas } from "../api/types";
import { common } from "../language/common";
import { count, decimal, percent } from "../language/format";
import { Card } from "../parts/card";
import { Bars, Figures, Table } from "../parts/figures";
import { Loaded, Outcome, ServerText } from "../parts/states";
import { useAction } from "../state/use_action";
import { useQuery } from "../state/use_query";
import { featureNames, rankerNames, text } from "./text";

type Report = Schemas["TrainReport"];

function shortfall({ results, results_needed, positives }: Report) {
  if (results < results_needed) return text.lacking(results_needed - results);
  return positives === 0 ? text.noEvents : undefined;
}

function TrainedModel({ report }: { report: Report }) {
  const { model, passed, quality = [], importance = {} } = report;
  if (!report.trained || !model)
    return (
      <p class="note warn" role="status">
        {text.notTrained} <ServerText>{report.verdict}</ServerText>
      </p>
    );
  const title = text.quality(report.held_out_searches ?? 0);
  return (
    <>
      <p class={passed ? "note good" : "note warn"} role="status">
        <span>
          <strong>{(passed ? text.passed : text.notPassed)(model)}</strong>{" "}
          {text.lead(report.z_centered ?? 0, report.z_needed ?? 0)}
        </span>
      </p>
      <h3>{title}</h3>
      <Table
        label={title}
        head={[text.ranker, "NDCG@3", "NDCG@5", "NDCG@10"]}
        rows={quality.map(({ ranker, ndcg3, ndcg5, ndcg10 }) => [
          rankerNames[ranker],
          ...[ndcg3, ndcg5, ndcg10].map(({ mean, margin }) => `${decimal(mean, 3)} ± ${decimal(margin, 3)}`),
        ])}
      />
      <p class="quiet">{text.qualityHint}</p>
      <h3>{text.importance}</h3>
      <Bars
        bars={Object.entries(importance)
          .sort(([, a], [, b]) => b - a)
          .map(([feature, value]) => ({
            label: featureNames[feature] ?? feature,
            value,
            shown: percent(value),
          }))}
      />
    </>
  );
}

export function Training({ report, onTrained }: { report?: Report; onTrained: (report: Report) => void }) {
  const data = useQuery(api.trainingData, null);
  const action = useAction();
  const train = async () => {
    onTrained(await api.train());
    return undefined;
  };
  return (
    <Card title={text.training} hint={text.trainingHint} isSimulated={data.data?.simulated}>
      <Loaded query={data}>
        {(counts) => (
          <>
            <Figures
              items={[
                [common.searches, count(counts.searches)],
                [text.shown, count(counts.results)],
                [text.needed, count(counts.results_needed)],
                [text.chosen, count(counts.positives)],
              ]}
            />
            <progress aria-label={text.shown} value={counts.results} max={counts.results_needed} />
            <div class="tools spread">
              <span>{shortfall(counts) ?? text.enough}</span>
              <button
                class="primary"
                disabled={action.isBusy || Boolean(shortfall(counts))}
                onClick={() => action.run(train)}
              >
                {text.train}
              </button>
            </div>
          </>
        )}
      </Loaded>
      <Outcome of={action} waiting={text.trainingNow} />
      {report && !action.isBusy && <TrainedModel report={report} />}
    </Card>
  );
}
