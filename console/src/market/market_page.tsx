import { api } from "../api/api";
import { count } from "../language/format";
import { Card } from "../parts/card";
import { Select } from "../parts/fields";
import { Bars } from "../parts/figures";
import { ProviderPicker } from "../parts/provider_picker";
import { Empty, Loaded } from "../parts/states";
import { changeRoute } from "../state/route";
import { useStore } from "../state/store";
import { useQuery } from "../state/use_query";
import { Funnel } from "./funnel";
import { ProviderPage } from "./provider_page";
import { text } from "./text";
import { UnmetDemand } from "./unmet_demand";

const periods = [7, 30, 90, 365];

function Overview({ days }: { days: number }) {
  const query = useQuery(() => api.report({ days }), days);
  return (
    <Loaded query={query}>
      {(report) => (
        <div class="halves">
          <div class="stack">
            <Funnel report={report} />
            <Card title={text.words} hint={text.wordsHint} isSimulated={report.simulated}>
              {report.unmatched_words.length === 0 ? (
                <Empty>{text.noWords}</Empty>
              ) : (
                <Bars
                  bars={report.unmatched_words.map(({ words, searches }) => ({
                    label: words,
                    value: searches,
                    shown: count(searches),
                  }))}
                />
              )}
            </Card>
          </div>
          <UnmetDemand report={report} />
        </div>
      )}
    </Loaded>
  );
}

export function MarketPage({ parameters }: { parameters: URLSearchParams }) {
  const days = periods.find((period) => String(period) === parameters.get("days")) ?? 30;
  const provider = parameters.get("provider");
  return (
    <>
      <div class="toolbar">
        <Select
          label={text.period}
          value={String(days)}
          options={periods.map((period) => [String(period), text.lastDays(period)])}
          onChange={(period) => changeRoute("market", { days: period })}
        />
        <ProviderPicker
          near={useStore().center}
          button={text.open}
          onPick={(id) => changeRoute("market", { provider: id })}
        />
      </div>
      {provider ? <ProviderPage key={provider} id={provider} days={days} /> : <Overview days={days} />}
    </>
  );
}
