import { api } from "../api/api";
import type { ConfigPatch, SearchRequest, SearchResult } from "../api/types";
import { Loaded } from "../parts/states";
import { ResultList } from "../search/result_list";
import { useStore } from "../state/store";
import { useQuery } from "../state/use_query";
import { text } from "./text";

function Movement({ from, to }: { from: number; to: number }) {
  if (from === to) return null;
  if (from < 0) return <span class="badge good">{text.entered}</span>;
  return from > to ? (
    <span class="badge good">{text.rose(from - to)}</span>
  ) : (
    <span class="badge bad">{text.fell(to - from)}</span>
  );
}

export function Comparison({ request, patch }: { request: SearchRequest; patch: ConfigPatch }) {
  const { etag } = useStore();
  const usePreview = (preview: ConfigPatch) =>
    useQuery(() => api.search({ ...request, explain: true, preview }), [request, preview, etag]);
  const before = usePreview({});
  const after = usePreview(patch);
  const placeIn = (results: SearchResult[], { id }: SearchResult) =>
    results.findIndex((other) => other.id === id);
  return (
    <div class="comparison">
      <div class="stack">
        <h3>{text.before}</h3>
        <Loaded query={before}>
          {(response) => (
            <ResultList
              label={text.before}
              response={response}
              mark={(result) =>
                after.data &&
                placeIn(after.data.results, result) < 0 && <span class="badge bad">{text.left}</span>
              }
            />
          )}
        </Loaded>
      </div>
      <div class="stack">
        <h3>{text.after}</h3>
        <Loaded query={after}>
          {(response) => (
            <ResultList
              label={text.after}
              response={response}
              mark={(result, index) =>
                before.data && <Movement from={placeIn(before.data.results, result)} to={index} />
              }
            />
          )}
        </Loaded>
      </div>
    </div>
  );
}
