import { useLayoutEffect, useState } from "preact/hooks";

import { api } from "../api/api";
import type { Parameters } from "../api/http";
import type { SearchRequest } from "../api/types";
import { common } from "../language/common";
import { kilometres } from "../language/format";
import { Combobox } from "../parts/combobox";
import { optionsOf, Select } from "../parts/fields";
import { useStore } from "../state/store";
import { sortNames, text } from "./text";
import { TradeFields } from "./trade_fields";

const usualRadiiKm = [1, 2, 3, 5, 8, 12, 20, 50];

export function SearchForm({
  request,
  onChange,
}: {
  request: SearchRequest;
  onChange: (changes: Parameters) => void;
}) {
  const { config } = useStore();
  const [typed, setTyped] = useState(request.q ?? "");
  useLayoutEffect(() => setTyped(request.q ?? ""), [request.q]);

  const { lat, lon, radius_km = config.radius_km } = request;
  const radii = [...new Set([...usualRadiiKm, config.radius_km, radius_km])].sort((a, b) => a - b);
  const suggest = async (q: string) =>
    (await api.suggest({ q, lat, lon, radius_km })).suggestions.map((suggestion) => ({
      name: suggestion.text,
      detail: [suggestion.category, suggestion.subcategory]
        .filter((name) => name && name !== suggestion.text)
        .join(" › "),
      choose: () => {
        setTyped("");
        onChange({ q: "", category: suggestion.category, subcategory: suggestion.subcategory ?? "" });
      },
    }));

  return (
    <search class="card">
      <Combobox
        label={text.need}
        placeholder={text.needExample}
        button={text.search}
        value={typed}
        onChange={setTyped}
        suggest={suggest}
        onSubmit={(q) => onChange(q ? { q, category: "", subcategory: "" } : { q })}
      />
      <div class="fields">
        <TradeFields request={request} onChange={onChange} />
        <Select
          label={common.radius}
          value={String(radius_km)}
          options={radii.map((km) => [String(km), kilometres(km)])}
          onChange={(km) => onChange({ radius_km: km })}
        />
        <Select
          label={text.sort}
          value={request.sort ?? "relevance"}
          options={optionsOf(sortNames)}
          onChange={(sort) => onChange({ sort })}
        />
      </div>
    </search>
  );
}
