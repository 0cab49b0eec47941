import type { CercaError } from "./error.js";

/**
 * What a second copy of a call would do.
 * - `harmless`: nothing, whenever it arrives.
 * - `in_order`: nothing, unless it arrives after a later write, which it would undo.
 * - `harmful`: act twice, or fail because the first copy acted.
 */
export type Repeat = "harmless" | "in_order" | "harmful";

const neverConnected = ["ECONNREFUSED", "EAI_AGAIN", "UND_ERR_CONNECT_TIMEOUT"];

function wasNotBegun(error: CercaError): boolean {
  const { cause } = (error.cause ?? {}) as { cause?: { code?: string } };
  return error.status === 429 || error.status === 408 || neverConnected.includes(cause?.code ?? "");
}

export function mayRetry(repeat: Repeat, error: CercaError): boolean {
  if (wasNotBegun(error)) return true;
  // After cerca's own 503 the attempt is over, though a database that went down may have kept it. After a
  // broken connection or a proxy's error, it may still be on its way.
  if (error.status === 503 && error.problem) return repeat !== "harmful";
  return repeat === "harmless" && (error.kind === "network" || error.kind === "unavailable");
}

/** The random part keeps callers that failed together from coming back together. */
export function waitMs(retriesMade: number, error: CercaError): number {
  const backoffMs = Math.min(100 * 2 ** retriesMade, 5000);
  return (error.retryAfterMs ?? backoffMs) + Math.random() * backoffMs;
}
