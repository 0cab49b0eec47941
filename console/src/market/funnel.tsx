import type { Schemas } from "../api/types";
import { common, eventNames, keysOf } from "../language/common";
import { count, day, percent } from "../language/format";
import { Card } from "../parts/card";
import { Chart } from "../parts/chart";
import { Bars, Figures } from "../parts/figures";
import { Empty } from "../parts/states";
import { text } from "./text";

const stepNames = { searches: common.searches, ...eventNames };
const steps = keysOf(stepNames);

export function Funnel({ report: { total, days, exposure, simulated } }: { report: Schemas["Report"] }) {
  const share = (searches: number) => `${count(searches)} · ${percent(searches / total.searches)}`;
  return (
    <Card title={text.funnel} hint={text.funnelHint} isSimulated={simulated}>
      {total.searches === 0 ? (
        <Empty>{text.noSearches}</Empty>
      ) : (
        <>
          <Bars
            bars={steps.map((step) => ({
              label: stepNames[step],
              value: total[step],
              shown: share(total[step]),
              tone: step,
            }))}
          />
          <h3>{text.byDay}</h3>
          <Chart
            kind="line"
            description={text.byDay}
            formatValue={count}
            labels={days.map(({ date }) => day(date))}
            series={steps.map((step) => ({
              label: stepNames[step],
              values: days.map((figures) => figures[step]),
              tones: [step],
            }))}
          />
          <Figures
            items={[
              [text.empty, share(total.empty)],
              [
                text.providersShown,
                `${count(exposure.providers_shown)} / ${count(exposure.active_providers)}`,
              ],
              [text.topTenth, percent(exposure.top_tenth_share)],
            ]}
          />
        </>
      )}
    </Card>
  );
}
