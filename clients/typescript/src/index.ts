export { Cerca } from "./client.js";
export { CercaError, type ErrorKind } from "./error.js";
export type { CallOptions, ClientOptions } from "./transport.js";
export type {
  Provider,
  Rating,
  ReferencePrice,
  Schemas,
  SearchEvent,
  SearchRequest,
  SearchResponse,
  SearchResult,
  Written,
} from "./types.js";
