import type { Schemas } from "./types.js";

export type ErrorKind =
  | "invalid"
  | "unauthorized"
  | "forbidden"
  | "not_found"
  | "conflict"
  | "too_large"
  | "rate_limited"
  | "unavailable"
  | "timeout"
  | "network"
  | "unexpected";

const kindByStatus: Partial<Record<number, ErrorKind>> = {
  400: "invalid",
  401: "unauthorized",
  403: "forbidden",
  404: "not_found",
  405: "invalid",
  408: "timeout",
  409: "conflict",
  412: "conflict",
  413: "too_large",
  429: "rate_limited",
  431: "too_large",
  502: "unavailable",
  503: "unavailable",
  504: "unavailable",
};

interface Details {
  status?: number;
  problem?: Schemas["Problem"];
  field?: string;
  retryAfterMs?: number;
  cause?: unknown;
}

/** Why a call failed. The message names the cause and, where there is one, the remedy. */
export class CercaError extends Error {
  override readonly name = "CercaError";
  readonly kind: ErrorKind;
  /** The HTTP status, if there was an answer. */
  readonly status?: number;
  /** cerca's own problem document, which a proxy's answer lacks. */
  readonly problem?: Schemas["Problem"];
  /** What went wrong, as one of cerca's stable codes, such as `unknown_provider`. */
  readonly code?: string;
  /** The field or setting at fault. */
  readonly field?: string;
  /** How long the server asked to be left alone. */
  readonly retryAfterMs?: number;

  constructor(kind: ErrorKind, message: string, details: Details = {}) {
    super(message, "cause" in details ? { cause: details.cause } : {});
    this.kind = kind;
    this.status = details.status;
    this.problem = details.problem;
    this.code = details.problem?.code;
    this.field = details.field;
    this.retryAfterMs = details.retryAfterMs;
  }
}

function retryAfterMs(header: string | null): number | undefined {
  if (header === null) return undefined;
  const wait = /^\d+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now();
  return Number.isNaN(wait) ? undefined : Math.max(0, wait);
}

export async function refusalOf(response: Response): Promise<CercaError> {
  const { status, headers } = response;
  const text = await response.text();
  const isProblem = headers.get("Content-Type")?.startsWith("application/problem+json");
  const problem = isProblem ? (JSON.parse(text) as Schemas["Problem"]) : undefined;
  const location = headers.get("Location");
  const message =
    problem?.detail ??
    (location
      ? `the server redirects to ${location}; give the client that server's url`
      : `HTTP ${status} came from something other than cerca, at ${response.url}`);
  // A proxy's 404 says nothing of whether a provider exists.
  const kind = !problem && status === 404 ? undefined : kindByStatus[status];
  return new CercaError(kind ?? "unexpected", message, {
    status,
    problem,
    field: problem?.field,
    retryAfterMs: retryAfterMs(headers.get("Retry-After")),
  });
}
