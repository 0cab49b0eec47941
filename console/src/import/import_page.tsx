import { useState } from "preact/hooks";

import { api } from "../api/api";
import { Card } from "../parts/card";
import { Loaded, Outcome } from "../parts/states";
import { linkTo } from "../state/route";
import { useStore } from "../state/store";
import { useAction } from "../state/use_action";
import { useQuery } from "../state/use_query";
import { importOptions, noChoices, type Choices } from "./choices";
import { ColumnsCard } from "./columns_card";
import { DropZone } from "./drop_zone";
import { Findings } from "./findings";
import { FirestoreCard } from "./firestore_card";
import { text } from "./text";

function Review({
  file,
  isBusy,
  onConfirm,
}: {
  file: File;
  isBusy: boolean;
  onConfirm: (choices: Choices) => void;
}) {
  const [choices, setChoices] = useState(noChoices);
  const dryRun = useQuery(() => api.importFile(file, { ...importOptions(choices), dry_run: true }), choices);
  return (
    <Loaded query={dryRun}>
      {(report) => (
        <div class="halves">
          <ColumnsCard report={report} choices={choices} onChange={setChoices} />
          <Card title={text.check}>
            <Findings report={report} choices={choices} onChange={setChoices} />
            <button
              class="primary"
              disabled={isBusy || dryRun.isLoading || report.refusal !== null}
              onClick={() => onConfirm(choices)}
            >
              {text.confirm}
            </button>
          </Card>
        </div>
      )}
    </Loaded>
  );
}

function FileImport() {
  const store = useStore();
  // A corrected file may come again under the same name, so each choice of one has its own key.
  const [chosen, setChosen] = useState<{ file: File; key: number }>();
  const action = useAction();
  const confirm = async (file: File, choices: Choices) => {
    const { created = 0, updated = 0 } = await api.importFile(file, importOptions(choices));
    setChosen(undefined);
    store.reload();
    return text.done(created, updated);
  };
  return (
    <>
      <Card
        title={text.title}
        hint={store.marketplace.providers === 0 ? `${text.welcome} ${text.hint}` : text.hint}
      >
        <DropZone file={chosen?.file} onFile={(file) => setChosen({ file, key: (chosen?.key ?? 0) + 1 })} />
        {!(chosen && action.message) && <Outcome of={action} waiting={text.importing} />}
        {!chosen && action.message && (
          <p>
            <a href={linkTo("search")}>{text.searchThem}</a>
          </p>
        )}
      </Card>
      {chosen && (
        <Review
          key={chosen.key}
          file={chosen.file}
          isBusy={action.isBusy}
          onConfirm={(choices) => action.run(() => confirm(chosen.file, choices))}
        />
      )}
    </>
  );
}

export function ImportPage() {
  const { firestore, stateless } = useStore().marketplace;
  return (
    <>
      {firestore && <FirestoreCard />}
      {!stateless && <FileImport />}
    </>
  );
}
