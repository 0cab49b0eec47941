import type { FeatureCollection, Polygon } from "geojson";

import type { components, operations } from "../../generated/api";

export type Schemas = components["schemas"];
export type Answer<Name extends keyof operations> = operations[Name]["responses"] extends {
  200: { content: { "application/json": infer Body } };
}
  ? Body
  : never;

export type SearchRequest = Schemas["SearchRequest"];
export type SearchResult = Schemas["SearchResult"];
export type Signals = Schemas["Signals"];
export type ConfigPatch = Schemas["Config"];
export type Neighborhoods = FeatureCollection<Polygon, { name: string }>;

export interface Place {
  lat: number;
  lon: number;
}

/** The settings that the console reads. OpenAPI leaves the configuration's shape open. */
export interface Config {
  market: { currency: string };
  radius_km: number;
  weights: Record<"relevance" | "rating" | "distance", Signals>;
  activity: { curve: string; half_life_hours: number };
  learning: { model: string | number };
  console: { tiles: string | null; tiles_credit: string };
}
