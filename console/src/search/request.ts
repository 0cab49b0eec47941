import { wholeEarthKm } from "../api/api";
import type { SearchRequest } from "../api/types";
import { keysOf } from "../language/common";
import type { Store } from "../state/store";
import { sortNames } from "./text";

function numberIn(parameters: URLSearchParams, name: string, least: number, most: number) {
  const value = parseFloat(parameters.get(name) ?? "");
  return value >= least && value <= most ? value : undefined;
}

/** The search that an address holds. What it leaves out is the store's busiest place and commonest trade. */
export function requestIn(parameters: URLSearchParams, { marketplace, center }: Store): SearchRequest {
  const given = (name: string) => parameters.get(name) || undefined;
  const commonest = marketplace.categories[0];
  const q = given("q");
  const category = given("category");
  return {
    lat: numberIn(parameters, "lat", -90, 90) ?? center.lat,
    lon: numberIn(parameters, "lon", -180, 180) ?? center.lon,
    radius_km: numberIn(parameters, "radius_km", 0.001, wholeEarthKm),
    sort: keysOf(sortNames).find((sort) => sort === given("sort")),
    limit: Math.round(numberIn(parameters, "limit", 1, 1000) ?? 10),
    ...(q
      ? { q }
      : category
        ? { category, subcategory: given("subcategory") }
        : { category: commonest?.name, subcategory: commonest?.subcategories[0]?.name }),
  };
}
