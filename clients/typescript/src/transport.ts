import { fillPath, toJson, toQuery } from "./encode.js";
import { CercaError, refusalOf } from "./error.js";
import { mayRetry, waitMs, type Repeat } from "./retry.js";
import type { Method } from "./types.js";

interface Limits {
  /** For the whole call, with its retries and the waits between them. 10,000 by default. */
  timeoutMs?: number;
  /** Attempts after the first. 2 by default. */
  retries?: number;
}

export interface ClientOptions extends Limits {
  /** Where the server is, such as `https://search.example.com`. It may end in a path. */
  url: string;
  /** From `cerca keys create`. A server with no keys needs none. */
  key?: string;
}

export interface CallOptions extends Limits {
  /** Ends the call, which then rejects with the signal's reason. */
  signal?: AbortSignal;
}

export interface Parts {
  path?: Record<string, string | number>;
  query?: Record<string, unknown>;
  header?: Record<string, string | undefined>;
  body?: unknown;
}

export interface Reply<Body> {
  status: number;
  headers: Headers;
  body: Body;
}

function sleep(ms: number, signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const wake = () => {
      clearTimeout(timer);
      signal.removeEventListener("abort", wake);
      resolve();
    };
    const timer = setTimeout(wake, ms);
    signal.addEventListener("abort", wake);
  });
}

async function attempt(url: URL, init: RequestInit): Promise<Reply<unknown> | CercaError> {
  try {
    const response = await fetch(url, init);
    if (!response.ok) return await refusalOf(response);
    return { status: response.status, headers: response.headers, body: await response.json() };
  } catch (cause) {
    if (cause instanceof SyntaxError)
      return new CercaError("unexpected", `${url.origin} did not answer with JSON; check the url`, { cause });
    return new CercaError("network", `the connection to ${url.origin} failed`, { cause });
  }
}

/** Carries calls to one server, within their time-outs and with their retries. */
export class Transport {
  readonly #base: URL;
  readonly #key: string;
  readonly #limits: Limits;

  constructor({ url, key = "", ...limits }: ClientOptions) {
    if (!/^https?:\/\/[^@]+$/i.test(url) || !URL.canParse(url))
      throw new TypeError("url must be like https://search.example.com, with no user or password");
    this.#base = new URL(url.endsWith("/") ? url : `${url}/`);
    // Secrets are often saved with a line end. Any other fault is caught here, since fetch would print the key.
    this.#key = key.trim();
    if (/[^ -~]/.test(this.#key)) throw new TypeError("key must be printable ASCII, on one line");
    this.#limits = limits;
  }

  async send(method: Method, route: string, parts: Parts, repeat: Repeat, options: CallOptions = {}) {
    const url = new URL(`.${fillPath(route, parts.path)}`, this.#base);
    url.search = toQuery(parts.query);
    const timeoutMs = options.timeoutMs ?? this.#limits.timeoutMs ?? 10_000;
    const retries = options.retries ?? this.#limits.retries ?? 2;
    const deadline = performance.now() + timeoutMs;
    const timeout = AbortSignal.timeout(Math.ceil(timeoutMs));
    const signal = options.signal ? AbortSignal.any([timeout, options.signal]) : timeout;
    // Following a redirect can turn a POST into a GET, and drops the key.
    const init: RequestInit = { ...this.#encode(parts), method, signal, redirect: "manual" };

    for (let retriesMade = 0; ; ++retriesMade) {
      const outcome = await attempt(url, init);
      if (!(outcome instanceof CercaError)) return outcome;
      options.signal?.throwIfAborted();
      if (timeout.aborted) throw new CercaError("timeout", `${url.origin} took over ${timeoutMs} ms`);
      const wait = waitMs(retriesMade, outcome);
      const hasRoom = retriesMade < retries && performance.now() + wait < deadline;
      if (!hasRoom || !mayRetry(repeat, outcome)) throw outcome;
      await sleep(wait, signal);
    }
  }

  #encode({ header = {}, body }: Parts): RequestInit {
    const headers = new Headers();
    for (const [name, value] of Object.entries(header)) if (value !== undefined) headers.set(name, value);
    if (this.#key) headers.set("Authorization", `Bearer ${this.#key}`);
    if (body === undefined) return { headers };
    const isRaw = typeof body === "string" || body instanceof Uint8Array;
    headers.set("Content-Type", isRaw ? "application/octet-stream" : "application/json");
    return { headers, body: isRaw ? (body as BodyInit) : toJson(body) };
  }
}
