import type { components, operations, paths } from "./generated/api.js";

export type Schemas = components["schemas"];
export type Provider = Schemas["Provider"];
export type Rating = Schemas["Rating"];
export type ReferencePrice = Schemas["ReferencePrice"];
export type SearchEvent = Schemas["Event"];
export type SearchRequest = Schemas["SearchRequest"];
export type SearchResponse = Schemas["SearchResponse"];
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
type JsonContent<Message> = Message extends { content: { "application/json": infer Json } } ? Json : never;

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
  ? Omit<Parameters, "query"> & { query: Fields }
  : Parameters;

/** An operation's `path`, `query`, `header` and `body`. */
export type Input<Op> = Op extends { parameters: infer Parameters }
  ? Flattened<Parameters> & BodyOf<Op>
  : never;
