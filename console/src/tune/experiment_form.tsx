import { useState } from "preact/hooks";

import { api } from "../api/api";
import type { ConfigPatch } from "../api/types";
import { eventNames } from "../language/common";
import { Card } from "../parts/card";
import { Form, optionsOf, Select, TextField } from "../parts/fields";
import { Loaded, Outcome } from "../parts/states";
import { linkTo } from "../state/route";
import { useAction } from "../state/use_action";
import { useQuery } from "../state/use_query";
import { kindNames, text } from "./text";

export function ExperimentForm({ patch, isChanged }: { patch: ConfigPatch; isChanged: boolean }) {
  const [name, setName] = useState("");
  const [metric, setMetric] = useState<keyof typeof eventNames>("contact");
  const [kind, setKind] = useState<keyof typeof kindNames>("split");
  const list = useQuery(api.experiments, null);
  const action = useAction();
  const start = async () => {
    await api.startExperiment({ name: name.trim(), metric, kind, variants: { control: {}, tuned: patch } });
    list.reload();
    return text.started;
  };
  const stop = async (running: string) => {
    await api.stopExperiment(running);
    list.reload();
    return undefined;
  };
  return (
    <Card title={text.experiment} hint={text.experimentHint}>
      <Outcome of={action} />
      <Loaded query={list}>
        {({ experiments }) => {
          const running = experiments.find((experiment) => !experiment.stopped_at);
          if (running) {
            // Offered here because leaving the page would lose the sliders' positions.
            return (
              <>
                <p>
                  {text.oneAtATime(running.name)} <a href={linkTo("learn")}>{text.seeRunning}</a>
                </p>
                <button disabled={action.isBusy} onClick={() => action.run(() => stop(running.name))}>
                  {text.stop}
                </button>
              </>
            );
          }
          return (
            <Form class="stack" onSubmit={() => action.run(start)}>
              <TextField label={text.name} value={name} onChange={setName} required />
              <div class="fields">
                <Select
                  label={text.metric}
                  value={metric}
                  options={optionsOf(eventNames)}
                  onChange={setMetric}
                />
                <Select label={text.kind} value={kind} options={optionsOf(kindNames)} onChange={setKind} />
              </div>
              <button disabled={!isChanged || action.isBusy}>{text.start}</button>
            </Form>
          );
        }}
      </Loaded>
    </Card>
  );
}
