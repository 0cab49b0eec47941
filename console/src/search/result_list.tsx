import type { ComponentChildren } from "preact";

import type { Schemas, SearchResult } from "../api/types";
import { common } from "../language/common";
import { decimal, kilometres, money, stars } from "../language/format";
import { Empty } from "../parts/states";
import { linkTo } from "../state/route";
import { useStore } from "../state/store";
import { SignalBar } from "./signal_bar";
import { notices, text } from "./text";

interface Props {
  label: string;
  response: Schemas["SearchResponse"];
  /** Drawn after a provider's name. */
  mark?: (result: SearchResult, index: number) => ComponentChildren;
  onPoint?: (id: string | undefined) => void;
}

function facts(result: SearchResult, currency: string): string {
  return [
    kilometres(result.distance_km),
    stars(result.rating, result.rating_count),
    result.price !== null && money(result.price, currency),
    result.subcategory ?? result.category,
  ]
    .filter(Boolean)
    .join(" · ");
}

export function ResultList({ label, response: { results, notice }, mark, onPoint }: Props) {
  const { currency } = useStore().config.market;
  return (
    <>
      {notice && (
        <Empty>
          {notices[notice.code]} {notice.closest.length > 0 && `${text.closest} ${notice.closest.join(", ")}`}
        </Empty>
      )}
      {results.some((result) => result.model_score !== undefined) && <p class="quiet">{text.byModel}</p>}
      {results.length > 0 && (
        <ol class="results" aria-label={label} onMouseLeave={() => onPoint?.(undefined)}>
          {results.map((result, index) => (
            <li
              key={result.id}
              onMouseEnter={() => onPoint?.(result.id)}
              onFocusIn={() => onPoint?.(result.id)}
            >
              <span class="rank">{index + 1}</span>
              <div class="who">
                <a href={linkTo("market", { provider: result.id })}>{result.name || result.id}</a>
                {mark?.(result, index)}
                {result.match === "related" && <span class="badge">{text.related}</span>}
                {result.explored && <span class="badge">{text.explored}</span>}
                <p class="quiet">{facts(result, currency)}</p>
              </div>
              <div class="score">
                <span class={(result.gate ?? 1) < 1 ? "gated" : "quiet"}>
                  {common.gate} × {decimal(result.gate ?? 1)}
                </span>
                <strong title={text.score}>{decimal(result.score, 3)}</strong>
                <SignalBar result={result} />
              </div>
            </li>
          ))}
        </ol>
      )}
    </>
  );
}
