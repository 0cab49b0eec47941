export { Cerca } from "./client.js";
export { CercaError, type ErrorKind } from "./error.js";
export { allOf, anyOf, filter, type Filter, type FilterValue } from "./filter.js";
export type { CallOptions, ClientOptions } from "./transport.js";
export type {
  FacetRequest,
  FacetResponse,
  Listing,
  Provider,
  ProviderQuery,
  Rating,
  ReferencePrice,
  Schemas,
  SearchEvent,
  SearchRequest,
  SearchResponse,
  SearchResult,
  Sort,
  Written,
} from "./types.js";
