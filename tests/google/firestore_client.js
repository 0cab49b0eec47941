// A marketplace's back end, writing with Google's own client.
import { initializeApp } from "firebase-admin/app";
import { GeoPoint, getFirestore, Timestamp } from "firebase-admin/firestore";

let database;

export function use(projectId, name = "(default)") {
  database = getFirestore(initializeApp({ projectId }, `${projectId} ${name}`), name);
}

function revive(_, value) {
  if (value?.$point) return new GeoPoint(...value.$point);
  if (value?.$time) return Timestamp.fromDate(new Date(value.$time));
  if (value?.$reference) return database.doc(value.$reference);
  return value?.$number ? Number(value.$number) : value;
}

/** In one commit. A null document is deleted. */
export async function write(documents) {
  const batch = database.batch();
  for (const [path, document] of Object.entries(JSON.parse(JSON.stringify(documents), revive))) {
    if (document === null) batch.delete(database.doc(path));
    else batch.set(database.doc(path), document);
  }
  await batch.commit();
}
