import type { Schemas } from "./types";

const keyItem = "cerca.key";

/** The admin key lasts as long as the tab, and never goes in an address. */
export const adminKey = {
  get: () => sessionStorage.getItem(keyItem),
  set: (key: string) => sessionStorage.setItem(keyItem, key),
  forget: () => sessionStorage.removeItem(keyItem),
};

/** Sends "refused" when any request needs a better key. */
export const access = new EventTarget();

export class Refusal extends Error {
  constructor(
    readonly status: number,
    detail: string,
  ) {
    super(detail);
  }
}

export type Parameters = Record<string, string | number | boolean | string[] | undefined>;

export function queryString(parameters: Parameters): string {
  const pairs = Object.entries(parameters).flatMap(([name, value]) =>
    [value ?? []].flat().map((item) => [name, String(item)]),
  );
  return pairs.length > 0 ? `?${new URLSearchParams(pairs).toString()}` : "";
}

interface Options {
  query?: Parameters;
  body?: object;
  ifMatch?: string;
}

export async function send(
  method: string,
  path: string,
  { query = {}, body, ifMatch }: Options = {},
): Promise<Response> {
  const headers = new Headers();
  const key = adminKey.get();
  if (key) headers.set("Authorization", `Bearer ${key}`);
  if (ifMatch) headers.set("If-Match", ifMatch);
  if (body)
    headers.set("Content-Type", body instanceof Blob ? "application/octet-stream" : "application/json");
  // A relative address works behind a proxy that adds a prefix.
  const response = await fetch(`v1/${path}${queryString(query)}`, {
    method,
    headers,
    cache: "no-store",
    body: body instanceof Blob ? body : JSON.stringify(body),
  });
  if (response.ok) return response;
  if (response.status === 401 || response.status === 403) access.dispatchEvent(new Event("refused"));
  const problem = (await response.json().catch(() => null)) as Schemas["Problem"] | null;
  throw new Refusal(response.status, problem?.detail ?? `HTTP ${response.status}`);
}

export async function json<Body>(method: string, path: string, options?: Options): Promise<Body> {
  return (await (await send(method, path, options)).json()) as Body;
}
