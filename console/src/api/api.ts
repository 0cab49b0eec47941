import { json, send, type Parameters } from "./http";
import type { Answer, Config, ConfigPatch, Neighborhoods, Place, Schemas, SearchRequest } from "./types";

/** The largest radius that the server takes. */
export const wholeEarthKm = 20016;

const part = encodeURIComponent;

async function readConfig() {
  const response = await send("GET", "config");
  // Proxies that compress weaken the tag, which the server allows for.
  return { config: (await response.json()) as Config, etag: response.headers.get("ETag") ?? "*" };
}

/** Every call that the console makes. */
export const api = {
  marketplace: () => json<Schemas["Marketplace"]>("GET", "marketplace"),
  firestore: () => json<Schemas["Firestore"]>("GET", "firestore"),
  neighborhoods: () => json<Neighborhoods>("GET", "neighborhoods"),
  cells: (query: Place & Parameters) => json<Answer<"getCells">>("GET", "cells", { query }),

  // What an operator tries is no customer's demand, so it stays out of the log.
  search: (request: SearchRequest) =>
    json<Schemas["SearchResponse"]>("POST", "search", { body: { ...request, log: false } }),
  why: (id: string, request: SearchRequest) =>
    json<Schemas["Diagnosis"]>("POST", `providers/${part(id)}/why`, { body: { ...request, log: false } }),
  suggest: (query: Place & Parameters) => json<Answer<"suggest">>("GET", "suggest", { query }),
  price: (query: Parameters) =>
    json<Schemas["ReferencePrice"]>("GET", "price", { query: { ...query, histogram: true } }),
  provider: (id: string) => json<Schemas["Provider"]>("GET", `providers/${part(id)}`),

  config: readConfig,
  patchConfig: (body: ConfigPatch, ifMatch: string) => send("PATCH", "config", { body, ifMatch }),
  versions: () => json<Answer<"listConfigVersions">>("GET", "config/versions"),
  restore: (version: number, ifMatch: string) =>
    send("POST", `config/versions/${version}/restore`, { ifMatch }),

  trainingData: () => json<Schemas["TrainReport"]>("GET", "training"),
  train: () => json<Schemas["TrainReport"]>("POST", "training", { body: { promote: false } }),
  models: () => json<Schemas["Models"]>("GET", "models"),
  promote: (id: number) => send("POST", `models/${id}/promote`),
  rollBack: () => send("POST", "models/rollback"),
  experiments: () => json<Answer<"listExperiments">>("GET", "experiments"),
  experiment: (name: string) => json<Schemas["ExperimentResult"]>("GET", `experiments/${part(name)}`),
  startExperiment: (body: Schemas["Experiment"]) => send("POST", "experiments", { body }),
  stopExperiment: (name: string) => send("DELETE", `experiments/${part(name)}`),
  adopt: (name: string, variant: string) =>
    send("POST", `experiments/${part(name)}/adopt`, { body: { variant } }),
  calibration: () => json<Schemas["Calibration"]>("GET", "calibration"),

  report: (query: { days: number; provider_id?: string }) =>
    json<Schemas["Report"]>("GET", "report", { query }),
  importFile: (body: File, query: Parameters) =>
    json<Schemas["FileReport"]>("POST", "import", { body, query }),
};
