import { useState } from "preact/hooks";

import { api } from "../api/api";
import type { Parameters } from "../api/http";
import { trade } from "../language/format";
import { Card } from "../parts/card";
import { Loaded } from "../parts/states";
import { changeRoute } from "../state/route";
import { useStore } from "../state/store";
import { useQuery } from "../state/use_query";
import { PriceCard } from "./price_card";
import { requestIn } from "./request";
import { ResultList } from "./result_list";
import { SearchForm } from "./search_form";
import { SearchMap } from "./search_map";
import { SignalLegend } from "./signal_bar";
import { text } from "./text";
import { WhyCard } from "./why_card";

const longestList = 100;

export function SearchPage({ parameters }: { parameters: URLSearchParams }) {
  const store = useStore();
  const request = requestIn(parameters, store);
  const search = useQuery(() => api.search({ ...request, explain: true, coordinates: true }), request);
  const [pointed, setPointed] = useState<string>();

  // The whole search goes in the address, so that a link means the same when the store's defaults move.
  const { lat, lon, category, subcategory = "" } = request;
  const change = (changes: Parameters) =>
    changeRoute("search", { lat, lon, category, subcategory, limit: "", ...changes });
  const radiusKm = request.radius_km ?? store.config.radius_km;
  const understood = request.q ? search.data?.understood : undefined;
  const meaning = understood?.name
    ? text.understoodName
    : understood?.trade
      ? text.understood(trade(understood.trade))
      : undefined;

  return (
    <div class="search-page">
      <SearchForm request={request} onChange={change} />
      <SearchMap
        place={request}
        radiusKm={radiusKm}
        results={search.data?.results}
        pointed={pointed}
        onPick={(place) => change({ ...place })}
      />
      <div class="stack">
        <PriceCard request={request} meaning={understood?.trade} />
        <Card title={text.results} hint={meaning} tools={<span class="quiet">{text.within(radiusKm)}</span>}>
          <SignalLegend />
          <Loaded query={search}>
            {(response) => (
              <>
                <ResultList label={text.results} response={response} onPoint={setPointed} />
                {response.next_cursor && response.results.length < longestList && (
                  <button onClick={() => change({ limit: response.results.length + 10 })}>{text.more}</button>
                )}
              </>
            )}
          </Loaded>
        </Card>
        <WhyCard request={request} />
      </div>
    </div>
  );
}
