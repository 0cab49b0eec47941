import { useState } from "preact/hooks";

import { api } from "../api/api";
import type { Schemas, SearchRequest } from "../api/types";
import { common, keysOf, signalNames } from "../language/common";
import { decimal } from "../language/format";
import { Card } from "../parts/card";
import { Bars } from "../parts/figures";
import { ProviderPicker } from "../parts/provider_picker";
import { Loaded } from "../parts/states";
import { useQuery } from "../state/use_query";
import { SignalBar } from "./signal_bar";
import { exclusions, text } from "./text";

function Diagnosis({ name, diagnosis }: { name: string; diagnosis: Schemas["Diagnosis"] }) {
  const { excluded_by, rank, formula_rank, result, last_on_page: last, gap, gate_gap = 0 } = diagnosis;
  const standing = excluded_by ? exclusions[excluded_by] : (last ? text.below : text.listed)(rank ?? 0);
  const losses = [
    ...keysOf(signalNames).map((signal) => ({
      label: signalNames[signal],
      value: gap?.[signal] ?? 0,
      tone: signal,
    })),
    { label: common.gate, value: gate_gap, tone: "gate" },
  ]
    .filter(({ value }) => value >= 0.0005)
    .sort((a, b) => b.value - a.value);
  return (
    <>
      <p role="status">
        <strong>{name}</strong> {standing} {formula_rank !== undefined && text.formulaRank(formula_rank)}
      </p>
      {result && <SignalBar result={result} />}
      {last && losses.length > 0 && (
        <>
          <p class="quiet">{text.gap(last.name || last.id, last.score)}</p>
          <Bars bars={losses.map((loss) => ({ ...loss, shown: decimal(loss.value, 3) }))} />
        </>
      )}
    </>
  );
}

function Standing({ id, request }: { id: string; request: SearchRequest }) {
  const answer = useQuery(() => Promise.all([api.provider(id), api.why(id, request)]), [id, request]);
  return (
    <Loaded query={answer}>
      {([provider, diagnosis]) => <Diagnosis name={provider.name || id} diagnosis={diagnosis} />}
    </Loaded>
  );
}

export function WhyCard({ request }: { request: SearchRequest }) {
  const [id, setId] = useState<string>();
  return (
    <Card title={text.why}>
      <ProviderPicker near={request} button={text.ask} onPick={setId} />
      {id && <Standing id={id} request={request} />}
    </Card>
  );
}
