import { api } from "../api/api";
import { common } from "../language/common";
import { moment } from "../language/format";
import { Card } from "../parts/card";
import { Table } from "../parts/figures";
import { PatchSummary } from "../parts/patch_summary";
import { Loaded, Outcome } from "../parts/states";
import { useStore } from "../state/store";
import { useAction } from "../state/use_action";
import { useQuery } from "../state/use_query";
import { text } from "./text";

export function Versions() {
  const store = useStore();
  const history = useQuery(api.versions, store.etag);
  const action = useAction();
  const restore = async (version: number) => {
    await api.restore(version, store.etag);
    store.reload();
    return text.restored(version);
  };
  const status = (version: number, newest = 0) =>
    version === newest ? (
      <span class="badge good">{common.inUse}</span>
    ) : (
      <button
        class="small"
        aria-label={text.restoreVersion(version)}
        disabled={action.isBusy}
        onClick={() => action.run(() => restore(version))}
      >
        {text.restore}
      </button>
    );
  return (
    <Card title={text.versions}>
      <Outcome of={action} />
      <Loaded query={history}>
        {({ versions }) => (
          <Table
            label={text.versions}
            head={[text.version, common.status, text.changes, text.savedAt]}
            rows={[
              ...versions.map(({ version, saved_at, changes }) => [
                version,
                status(version, versions[0]?.version),
                <PatchSummary patch={changes} />,
                moment(saved_at),
              ]),
              [0, status(0, versions[0]?.version), text.defaults, ""],
            ]}
          />
        )}
      </Loaded>
    </Card>
  );
}
