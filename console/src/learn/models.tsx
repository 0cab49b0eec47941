import { api } from "../api/api";
import { common } from "../language/common";
import { moment } from "../language/format";
import { Card } from "../parts/card";
import { Table } from "../parts/figures";
import { Loaded, Outcome } from "../parts/states";
import { useStore } from "../state/store";
import { useAction } from "../state/use_action";
import { useQuery } from "../state/use_query";
import { text } from "./text";

export function Models({ newest }: { newest?: number | null }) {
  const store = useStore();
  const list = useQuery(api.models, [newest, store.marketplace.live_model]);
  const action = useAction();
  const change = (work: () => Promise<unknown>, message: string) =>
    action.run(async () => {
      await work();
      store.reload();
      list.reload();
      return message;
    });
  const status = (id: number, isLive: boolean) =>
    isLive ? (
      <span class="badge good">{common.inUse}</span>
    ) : (
      <button
        class="small"
        aria-label={`${text.promote}: ${text.model(id)}`}
        disabled={action.isBusy}
        onClick={() => change(() => api.promote(id), text.promoted)}
      >
        {text.promote}
      </button>
    );
  const rollBack = (
    <button
      class="small"
      disabled={action.isBusy || !list.data?.models.length}
      onClick={() => change(api.rollBack, text.rolledBack)}
    >
      {text.rollBack}
    </button>
  );
  return (
    <Card title={text.models} tools={rollBack}>
      {store.config.learning.model !== "live" && <p class="note warn">{text.pinned}</p>}
      <Loaded query={list}>
        {({ models }) => (
          <Table
            label={text.models}
            head={[text.ranker, common.status, text.size, text.made]}
            rows={[
              ...models
                .toSorted((a, b) => b.id - a.id)
                .map(({ id, live, trees, depth, created_at }) => [
                  text.model(id),
                  status(id, live),
                  `${trees} × ${depth}`,
                  moment(created_at),
                ]),
              [text.model(0), status(0, !models.some((model) => model.live)), "", ""],
            ]}
          />
        )}
      </Loaded>
      <Outcome of={action} />
    </Card>
  );
}
