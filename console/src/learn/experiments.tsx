import { useState } from "preact/hooks";

import { api } from "../api/api";
import { Card } from "../parts/card";
import { Select } from "../parts/fields";
import { Empty, Loaded, Outcome } from "../parts/states";
import { useStore } from "../state/store";
import { useAction } from "../state/use_action";
import { useQuery } from "../state/use_query";
import { ExperimentFigures } from "./experiment_figures";
import { text } from "./text";

function Experiment({ name }: { name: string }) {
  const store = useStore();
  const result = useQuery(() => api.experiment(name), name);
  const action = useAction();
  const end = (winner?: string) =>
    action.run(async () => {
      await (winner ? api.adopt(name, winner) : api.stopExperiment(name));
      result.reload();
      store.reload();
      return winner && text.adopted(winner);
    });
  return (
    <Loaded query={result}>
      {(experiment) => (
        <>
          <ExperimentFigures experiment={experiment} />
          <div class="tools spread">
            <span class="quiet">
              {experiment.stopped_at
                ? text.stoppedAt(experiment.stopped_at)
                : text.runningSince(experiment.started_at)}
            </span>
            {!experiment.stopped_at && (
              <button disabled={action.isBusy} onClick={() => end()}>
                {text.stop}
              </button>
            )}
            {experiment.verdict !== "undecided" && (
              <button class="primary" disabled={action.isBusy} onClick={() => end(experiment.verdict)}>
                {text.adopt(experiment.verdict)}
              </button>
            )}
          </div>
          <Outcome of={action} />
        </>
      )}
    </Loaded>
  );
}

export function Experiments() {
  const list = useQuery(api.experiments, null);
  const [chosen, setChosen] = useState<string>();
  return (
    <Card title={text.experiments} isSimulated={useStore().marketplace.simulated}>
      <Loaded query={list}>
        {({ experiments }) => {
          const shown = chosen ?? experiments[0]?.name;
          if (!shown) return <Empty>{text.noExperiments}</Empty>;
          return (
            <>
              <Select
                label={text.experiment}
                value={shown}
                options={experiments.map(({ name }) => [name, name])}
                onChange={setChosen}
              />
              <Experiment key={shown} name={shown} />
            </>
          );
        }}
      </Loaded>
    </Card>
  );
}
