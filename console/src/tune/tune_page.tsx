import { useLayoutEffect, useState } from "preact/hooks";

import { api } from "../api/api";
import { keysOf } from "../language/common";
import { Card } from "../parts/card";
import { Select } from "../parts/fields";
import { Outcome } from "../parts/states";
import { requestIn } from "../search/request";
import { SignalLegend } from "../search/signal_bar";
import { text as searchText, sortNames } from "../search/text";
import { TradeFields } from "../search/trade_fields";
import { changeRoute } from "../state/route";
import { useStore } from "../state/store";
import { useAction } from "../state/use_action";
import { Comparison } from "./comparison";
import { patchOf, type Draft } from "./draft";
import { ExperimentForm } from "./experiment_form";
import { Sliders } from "./sliders";
import { text } from "./text";
import { Versions } from "./versions";

export function TunePage({ parameters }: { parameters: URLSearchParams }) {
  const store = useStore();
  const asked = requestIn(parameters, store);
  const profiles = keysOf(store.config.weights);
  const profile = profiles.find((name) => name === asked.sort) ?? "relevance";
  // A radius on the request would override the one being tuned.
  const request = { ...asked, sort: profile, radius_km: undefined };

  const [draft, setDraft] = useState<Draft>({});
  useLayoutEffect(() => setDraft({}), [store.etag, profile]);
  const patch = patchOf(draft, store.config, profile);
  const isChanged = Object.keys(patch).length > 0;

  const action = useAction();
  const save = async () => {
    const response = await api.patchConfig(patch, store.etag);
    store.reload();
    return response.headers.has("Cerca-Notice") ? `${text.saved} ${text.modelLeads}` : text.saved;
  };

  return (
    <div class="tune-page">
      <Card title={text.settings} hint={text.settingsHint}>
        <Sliders draft={draft} profile={profile} onChange={setDraft} />
        <div class="tools">
          <button class="primary" disabled={!isChanged || action.isBusy} onClick={() => action.run(save)}>
            {text.save}
          </button>
          <button disabled={!isChanged} onClick={() => setDraft({})}>
            {text.reset}
          </button>
        </div>
        <Outcome of={action} />
      </Card>
      <Card title={text.comparison} hint={text.comparisonHint}>
        <div class="fields">
          <TradeFields request={request} onChange={(changes) => changeRoute("tune", changes)} />
          <Select
            label={searchText.sort}
            value={profile}
            options={profiles.map((name) => [name, sortNames[name]])}
            onChange={(sort) => changeRoute("tune", { sort })}
          />
        </div>
        <SignalLegend />
        <Comparison request={request} patch={patch} />
      </Card>
      <ExperimentForm patch={patch} isChanged={isChanged} />
      <Versions />
    </div>
  );
}
