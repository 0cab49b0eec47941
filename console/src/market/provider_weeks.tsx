import { api } from "../api/api";
import { eventNames } from "../language/common";
import { count, day, decimal } from "../language/format";
import { Card } from "../parts/card";
import { Chart } from "../parts/chart";
import { Table } from "../parts/figures";
import { Empty, Loaded } from "../parts/states";
import { useQuery } from "../state/use_query";
import { text } from "./text";

export function ProviderWeeks({ id, days }: { id: string; days: number }) {
  const report = useQuery(() => api.report({ days, provider_id: id }), [id, days]);
  return (
    <Card title={text.weeks} isSimulated={report.data?.simulated}>
      <Loaded query={report}>
        {({ provider_weeks: weeks = [] }) =>
          weeks.length === 0 ? (
            <Empty>{text.neverShown}</Empty>
          ) : (
            <>
              <Chart
                kind="bar"
                description={text.weeks}
                formatValue={(value) => (Number.isInteger(value) ? count(value) : "")}
                labels={weeks.map(({ monday }) => day(monday))}
                series={[
                  {
                    label: text.impressions,
                    values: weeks.map(({ impressions }) => impressions),
                    tones: ["searches"],
                  },
                  {
                    label: eventNames.contact,
                    values: weeks.map(({ contact }) => contact),
                    tones: ["contact"],
                  },
                ]}
              />
              <Table
                label={text.weeks}
                head={[text.week, text.impressions, ...Object.values(eventNames), text.position]}
                rows={weeks.map((week) => [
                  day(week.monday),
                  ...[week.impressions, week.click, week.contact, week.hire].map(count),
                  decimal(week.mean_position, 1),
                ])}
              />
            </>
          )
        }
      </Loaded>
    </Card>
  );
}
