import { toJson } from "./encode.js";
import { CercaError } from "./error.js";
import type { Repeat } from "./retry.js";
import { Transport, type CallOptions, type ClientOptions, type Parts, type Reply } from "./transport.js";
import type * as api from "./types.js";

type Call<M extends api.Method, Path extends api.Route<M>> = api.Input<api.Operation<M, Path>>;
type Result<M extends api.Method, Path extends api.Route<M>> = api.JsonAnswer<api.Operation<M, Path>>;
type AnySearch = api.SearchRequest | api.FacetRequest;
type RequiredIfNeeded<Input> = object extends Input ? [input?: Input] : [input: Input];

/** A version lets the server tell a late copy of a write from a new one. */
function repeatOf(writes: readonly Pick<api.Provider, "version">[]): Repeat {
  return writes.every((write) => typeof write.version === "number") ? "harmless" : "in_order";
}

/** A cerca server. Failed calls reject with a {@link CercaError}. */
export class Cerca {
  readonly #transport: Transport;

  constructor(options: ClientOptions) {
    this.#transport = new Transport(options);
  }

  /** One page of the best providers. */
  search(body: api.FacetRequest, options?: CallOptions): Promise<api.FacetResponse>;
  search(body: api.SearchRequest, options?: CallOptions): Promise<api.SearchResponse>;
  search(body: AnySearch, options?: CallOptions): Promise<api.FacetResponse> {
    return this.#call("POST", "/v1/search", { body: body as api.SearchRequest }, "harmless", options);
  }

  /** Each page in turn, asked for only when the loop wants it. Every page has its own `search_id`. */
  pages(request: api.FacetRequest, options?: CallOptions): AsyncGenerator<api.FacetResponse, void>;
  pages(request: api.SearchRequest, options?: CallOptions): AsyncGenerator<api.SearchResponse, void>;
  async *pages(request: AnySearch, options?: CallOptions): AsyncGenerator<api.FacetResponse, void> {
    let cursor = request.cursor;
    do {
      const page = await this.search({ ...(request as api.SearchRequest), cursor }, options);
      cursor = page.next_cursor ?? undefined;
      yield page;
    } while (cursor !== undefined);
  }

  /** Trades that complete what the user has typed, and that someone serves nearby. */
  suggest(query: api.Query<"suggest">, options?: CallOptions): Promise<api.Answer<"suggest">> {
    return this.#call("GET", "/v1/suggest", { query }, "harmless", options);
  }

  /** What a job should cost. */
  price(query: api.Query<"price">, options?: CallOptions): Promise<api.ReferencePrice> {
    return this.#call("GET", "/v1/price", { query }, "harmless", options);
  }

  /** Reports clicks, contacts and hires: one, or up to 1,000. */
  recordEvents(
    body: api.SearchEvent | api.SearchEvent[],
    options?: CallOptions,
  ): Promise<api.Answer<"recordEvents">> {
    return this.#call("POST", "/v1/events", { body }, "harmless", options);
  }

  /** A token for one user, which their app passes as its `key`. It needs a write key. */
  createToken(body: api.Schemas["TokenRequest"], options?: CallOptions): Promise<api.Answer<"createToken">> {
    return this.#call("POST", "/v1/tokens", { body }, "harmless", options);
  }

  /** Where a provider stands in a search, or the rule that leaves it out. */
  why(id: string, request: AnySearch, options?: CallOptions): Promise<api.Schemas["Diagnosis"]> {
    const body = request as api.SearchRequest;
    return this.#call("POST", "/v1/providers/{id}/why", { path: { id }, body }, "harmless", options);
  }

  /** The provider as stored, or null if there is none. */
  async getProvider(id: string, options?: CallOptions): Promise<api.Provider | null> {
    try {
      return await this.#call("GET", "/v1/providers/{id}", { path: { id } }, "harmless", options);
    } catch (error) {
      if (error instanceof CercaError && error.kind === "not_found" && error.field === "id") return null;
      throw error;
    }
  }

  /** One page of the providers as stored, in order of id, the inactive too. */
  listProviders(
    request: api.ProviderQuery = {},
    options?: CallOptions,
  ): Promise<api.Schemas["ProviderPage"]> {
    const query = { ...request, filter: request.filter?.toString() };
    return this.#call("GET", "/v1/providers", { query }, "harmless", options);
  }

  /** Each provider in turn. A page of `limit` providers is asked for only when the loop wants it. */
  async *allProviders(
    request: api.ProviderQuery = {},
    options?: CallOptions,
  ): AsyncGenerator<api.Provider, void> {
    let cursor = request.cursor;
    do {
      const page = await this.listProviders({ ...request, cursor }, options);
      cursor = page.next_cursor ?? undefined;
      yield* page.providers;
    } while (cursor !== undefined);
  }

  /** Creates or replaces a provider. Its ratings and version stay unless given. */
  putProvider(id: string, body: api.Provider, options?: CallOptions): Promise<api.Written> {
    return this.#call("PUT", "/v1/providers/{id}", { path: { id }, body }, repeatOf([body]), options);
  }

  /** Changes the fields given; null clears one. */
  patchProvider(id: string, body: api.Provider, options?: CallOptions): Promise<api.Written> {
    return this.#call("PATCH", "/v1/providers/{id}", { path: { id }, body }, repeatOf([body]), options);
  }

  deleteProvider(id: string, options: CallOptions & { version?: number } = {}): Promise<api.Written> {
    const query = { version: options.version };
    return this.#call("DELETE", "/v1/providers/{id}", { path: { id }, query }, repeatOf([query]), options);
  }

  /** Adds or replaces one listing, and leaves the provider's others. The `version` is the provider's. */
  putListing(
    id: string,
    listingId: string,
    body: api.Listing,
    options: CallOptions & { version?: number } = {},
  ): Promise<api.Written> {
    const query = { version: options.version };
    const input = { path: { id, listing_id: listingId }, query, body };
    return this.#call("PUT", "/v1/providers/{id}/listings/{listing_id}", input, repeatOf([query]), options);
  }

  /** Removes one listing, unless it is the provider's last. The `version` is the provider's. */
  deleteListing(
    id: string,
    listingId: string,
    options: CallOptions & { version?: number } = {},
  ): Promise<api.Written> {
    const input = { path: { id, listing_id: listingId }, query: { version: options.version } };
    // Without a version, a second copy would report as not found the listing that the first one removed.
    const repeat = typeof options.version === "number" ? "harmless" : "harmful";
    return this.#call("DELETE", "/v1/providers/{id}/listings/{listing_id}", input, repeat, options);
  }

  /** Puts many providers, all or none. */
  async putProviders(
    providers: readonly (api.Provider & { id: string })[],
    options?: CallOptions,
  ): Promise<api.Schemas["ImportSummary"]> {
    const body = providers.map(toJson).join("\n");
    return this.#call("POST", "/v1/providers", { body }, repeatOf(providers), options);
  }

  /** Adds a rating, which counts once for its `id`. */
  rate(body: api.Rating & { id: string }, options?: CallOptions): Promise<api.Written> {
    return this.#call("POST", "/v1/ratings", { body }, "harmless", options);
  }

  /** Corrects a rating, even back to stars that it had before. */
  putRating(id: string, body: api.Rating, options?: CallOptions): Promise<api.Written> {
    return this.#call("PUT", "/v1/ratings/{id}", { path: { id }, body }, "in_order", options);
  }

  /** Withdraws a rating for good. */
  withdrawRating(id: string, options?: CallOptions): Promise<api.Written> {
    return this.#call("DELETE", "/v1/ratings/{id}", { path: { id } }, "harmless", options);
  }

  /** Any route that answers with JSON, typed from the OpenAPI document. Only a GET is taken as safe to repeat. */
  request<M extends api.Method, Path extends api.Route<M>>(
    method: M,
    route: Path,
    ...[input]: RequiredIfNeeded<Call<M, Path> & CallOptions>
  ): Promise<Reply<Result<M, Path>>> {
    const both = (input ?? {}) as Parts & CallOptions;
    const reply = this.#transport.send(method, route, both, method === "GET" ? "harmless" : "harmful", both);
    return reply as Promise<Reply<Result<M, Path>>>;
  }

  async #call<M extends api.Method, Path extends api.Route<M>>(
    method: M,
    route: Path,
    input: Call<M, Path>,
    repeat: Repeat,
    options?: CallOptions,
  ): Promise<Result<M, Path>> {
    const reply = await this.#transport.send(method, route, input, repeat, options);
    return reply.body as Result<M, Path>;
  }
}
