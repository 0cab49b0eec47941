import { Cerca, CercaError, type ClientOptions } from "cerca-client";
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer, request, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import type { TestContext } from "node:test";

// tests/end_to_end/test_client.py starts the server, with the plumbers p0 to p24.
export const url = process.env.SERVER_URL ?? "";
export const keys = { search: process.env.SEARCH_KEY, admin: process.env.ADMIN_KEY };
export const cerca = new Cerca({ url, key: keys.admin });
export const user = { lat: 3.4516, lon: -76.532 };
export const painter = { ...user, listings: [{ category: "pintura", price: 90000 }] };

export async function failure(call: Promise<unknown>): Promise<CercaError> {
  const error = await call.catch((reason: unknown) => reason);
  assert(error instanceof CercaError, `got ${JSON.stringify(error)}`);
  return error;
}

export type Fault = (response: ServerResponse, forward: () => Promise<unknown>) => unknown;

export const loseAnswer: Fault = (response, forward) => forward().then(() => response.destroy());
export const hang: Fault = () => undefined;

/** A proxy's own answer. */
export function page(status: number, headers = {}): Fault {
  return (response) => response.writeHead(status, { "Content-Type": "text/html", ...headers }).end("<p>");
}

/** A refusal in cerca's form. */
export function problem(status: number, retryAfter = "0"): Fault {
  const headers = { "Content-Type": "application/problem+json", "Retry-After": retryAfter };
  const document = { type: "about:blank", title: "Refused", status, detail: "not now" };
  return (response) => response.writeHead(status, headers).end(JSON.stringify(document));
}

/** A proxy at /prefix in front of the real server, whose first requests meet `faults`. */
export async function behindProxy(context: TestContext, faults: Fault[], options?: Partial<ClientOptions>) {
  const arrivalsMs: number[] = [];
  const proxy = createServer((incoming, response) => {
    const forward = () =>
      new Promise<IncomingMessage>((resolve) => {
        const target = url + (incoming.url ?? "").replace(/^\/prefix/, "");
        incoming.pipe(request(target, { method: incoming.method, headers: incoming.headers }, resolve));
      });
    const fault = faults.at(arrivalsMs.push(performance.now()) - 1);
    if (fault) fault(response, async () => buffer(await forward()));
    else
      void forward().then((answer) =>
        answer.pipe(response.writeHead(answer.statusCode ?? 0, answer.headers)),
      );
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  context.after(() => proxy.close().closeAllConnections());
  const { port } = proxy.address() as AddressInfo;
  const client = new Cerca({ url: `http://127.0.0.1:${port}/prefix`, key: keys.admin, ...options });
  return { client, arrivalsMs, proxy, port };
}
