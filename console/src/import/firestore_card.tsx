import { api } from "../api/api";
import { count, moment } from "../language/format";
import { Card } from "../parts/card";
import { Figures, Table } from "../parts/figures";
import { Loaded, ServerText } from "../parts/states";
import { useQuery } from "../state/use_query";
import { firestoreText as text } from "./text";

export function FirestoreCard() {
  const state = useQuery(api.firestore, null);
  const refresh = (
    <button class="small" onClick={state.reload}>
      {text.refresh}
    </button>
  );
  return (
    <Card title="Firestore" hint={text.hint} tools={refresh}>
      <Loaded query={state}>
        {({ trouble, as_of, documents, bad_document_count, bad_documents }) => (
          <>
            {trouble !== null && (
              <p class="note bad" role="alert">
                <span>
                  <strong>{text.notFollowing}</strong> <ServerText>{trouble}</ServerText>
                </span>
              </p>
            )}
            <Figures
              items={[
                [text.documents, count(documents)],
                [text.badDocuments, count(bad_document_count)],
                [text.asOf, as_of === null ? text.waiting : moment(as_of)],
              ]}
            />
            {bad_document_count > 0 && (
              <>
                <p class="quiet">{text.lastGoodStays}</p>
                <Table
                  label={text.badDocuments}
                  head={[text.document, text.cause]}
                  rows={bad_documents.map(({ name, cause }) => [name, <ServerText>{cause}</ServerText>])}
                />
              </>
            )}
            {bad_documents.length < bad_document_count && (
              <p class="quiet">{text.firstOnly(bad_documents.length)}</p>
            )}
          </>
        )}
      </Loaded>
    </Card>
  );
}
