import type { Filter } from "./filter.js";
import type { components, operations, paths } from "./generated/api.js";

type Generated = components["schemas"];

export type Sort =
  "relevance" | "rating" | "distance" | "nearest" | "cheapest" | `${string}:${"asc" | "desc"}`;

export type SearchRequest = Omit<Generated["SearchRequest"], "sort" | "filter" | "facets"> & {
  sort?: Sort;
  filter?: string | Filter;
  /** Counts by subcategory, tags, price and rating. A {@link FacetRequest} names its own fields. */
  facets?: boolean;
};

/** A search that names the fields to count by. */
export type FacetRequest = Omit<SearchRequest, "facets"> & {
  facets: readonly string[] | false | undefined;
};

/** Its `facets` has only those that the request named. */
export type FacetResponse = Generated["SearchResponse"];
type Facets = NonNullable<FacetResponse["facets"]>;
type StandardFacet = "subcategories" | "tags" | "prices" | "unpriced" | "ratings" | "unrated";

export type SearchResponse = Omit<FacetResponse, "facets"> & {
  facets?: Facets & Required<Pick<Facets, StandardFacet>>;
};

export type ProviderQuery = Omit<NonNullable<Query<"listProviders">>, "filter"> & {
  filter?: string | Filter;
};

/** Puts the types above, which say more than OpenAPI can, in place of the generated ones. */
type Refined<Type> = string extends keyof Type
  ? Type
  : keyof Generated["SearchRequest"] extends keyof Type
    ? SearchRequest
    : keyof Generated["SearchResponse"] extends keyof Type
      ? SearchResponse
      : Type;

export type Schemas = Omit<Generated, "SearchRequest" | "SearchResponse"> & {
  SearchRequest: SearchRequest;
  SearchResponse: SearchResponse;
};
export type Listing = Schemas["Listing"];
export type Provider = Schemas["Provider"];
export type Rating = Schemas["Rating"];
export type ReferencePrice = Schemas["ReferencePrice"];
export type SearchEvent = Schemas["Event"];
export type SearchResult = Schemas["SearchResult"];
export type Written = Schemas["Written"];

export type Query<Name extends keyof operations> = operations[Name]["parameters"]["query"];
export type Answer<Name extends keyof operations> = JsonAnswer<operations[Name]>;

export type Method = "GET" | "POST" | "PUT" | "PATCH" | "DELETE";

export type Operation<M extends Method, Path extends keyof paths> = paths[Path][Lowercase<M>];

/** The routes that take this method and answer with JSON. */
export type Route<M extends Method> = {
  [Path in keyof paths]: [JsonAnswer<Operation<M, Path>>] extends [never] ? never : Path;
}[keyof paths];

// Refusals have another media type, so they drop out.
export type JsonAnswer<Op> = Op extends { responses: infer Responses }
  ? JsonContent<Responses[keyof Responses]>
  : never;
type JsonContent<Message> = Message extends { content: { "application/json": infer Json } }
  ? Refined<Json>
  : never;

type Body<Message> = [JsonContent<Message>] extends [never] ? string | Uint8Array : JsonContent<Message>;
type BodyOf<Op> = Op extends { requestBody?: never }
  ? { body?: never }
  : Op extends { requestBody: infer Message }
    ? { body: Body<Message> }
    : Op extends { requestBody?: infer Message }
      ? { body?: Body<Message> }
      : never;

// OpenAPI describes a search in a query string as one object, `request`, whose fields are the parameters.
type Flattened<Parameters> = Parameters extends { query: { request: infer Fields } }
  ? Omit<Parameters, "query"> & { query: Refined<Fields> }
  : Parameters;

/** An operation's `path`, `query`, `header` and `body`. */
export type Input<Op> = Op extends { parameters: infer Parameters }
  ? Flattened<Parameters> & BodyOf<Op>
  : never;
