import { Cerca } from "cerca-client";
import assert from "node:assert/strict";
import { once } from "node:events";
import test from "node:test";

import {
  behindProxy,
  cerca,
  failure,
  hang,
  keys,
  loseAnswer,
  page,
  painter,
  problem,
  url,
  user,
} from "./support.mts";

const faults = {
  429: problem(429),
  503: problem(503),
  502: page(502),
  "proxy 503": page(503),
  lost: loseAnswer,
};
const always = Object.keys(faults);
const inOrder = ["429", "503"];
const gas = { category: "gas" };
const rating = { provider_id: "r", stars: 4 };

const calls: [string, string[], (client: Cerca) => Promise<unknown>][] = [
  ["a search", always, (client) => client.search(user)],
  ["a list", always, (client) => client.listProviders()],
  ["a GET", always, (client) => client.request("GET", "/v1/models")],
  ["an event", always, (client) => client.recordEvents({ user_id: "u", provider_id: "r", type: "hire" })],
  ["a rating", always, (client) => client.rate({ id: "once", ...rating })],
  ["a correction", inOrder, (client) => client.putRating("once", rating)],
  ["a withdrawal", always, (client) => client.withdrawRating("once")],
  ["a put with a version", always, (client) => client.putProvider("r", { ...painter, version: 0 })],
  ["a put", inOrder, (client) => client.putProvider("r", painter)],
  ["a patch", inOrder, (client) => client.patchProvider("r", { version: null })],
  [
    "a bulk put with versions",
    always,
    (client) => client.putProviders([{ id: "r", ...painter, version: 1 }]),
  ],
  ["a bulk put", inOrder, (client) => client.putProviders([{ id: "r", ...painter }])],
  ["a listing", inOrder, (client) => client.putListing("r", "a", gas)],
  ["a listing with a version", always, (client) => client.putListing("r", "a", gas, { version: 1 })],
  ["a listing's removal with a version", always, (client) => client.deleteListing("r", "a", { version: 1 })],
  [
    "a listing's removal",
    ["429"],
    async (client) => {
      const listingId = crypto.randomUUID();
      await cerca.putListing("r", listingId, { ...gas, subcategory: listingId });
      return client.deleteListing("r", listingId);
    },
  ],
  ["a delete with a version", always, (client) => client.deleteProvider("r", { version: 2 })],
  ["a delete", inOrder, (client) => client.deleteProvider("r")],
  [
    "a promotion",
    ["429"],
    (client) => client.request("POST", "/v1/models/{id}/promote", { path: { id: "0" } }),
  ],
];

await cerca.putProvider("r", painter);
for (const [name, retried, call] of calls) {
  await test(`${name} is sent again after ${retried.join(", ")}`, async (context) => {
    const outcomes = Object.entries(faults).map(async ([faultName, fault]) => {
      const { client, arrivalsMs } = await behindProxy(context, [fault]);
      const isRetried = retried.includes(faultName);
      await (isRetried ? call(client) : failure(call(client)));
      assert.equal(arrivalsMs.length, isRetried ? 2 : 1, faultName);
    });
    await Promise.all(outcomes);
  });
}

await test("a rating whose answers are lost counts once", async (context) => {
  await cerca.putProvider("lost", painter);
  const { client } = await behindProxy(context, [loseAnswer, loseAnswer]);
  assert.equal((await client.rate({ id: "lost", provider_id: "lost", stars: 5 })).outcome, "unchanged");
  assert.equal((await cerca.getProvider("lost"))?.rating_count, 1);
});

await test("a listing's removal with a version succeeds though its answer is lost", async (context) => {
  await cerca.putProvider("two", { ...painter, listings: [...painter.listings, { id: "a", ...gas }] });
  const { client } = await behindProxy(context, [loseAnswer]);
  assert.equal((await client.deleteListing("two", "a", { version: 1 })).outcome, "stale");
  assert.equal((await cerca.getProvider("two"))?.listings?.length, 1);
});

await test("any call is sent again if it never connected", async (context) => {
  const { client, proxy, port } = await behindProxy(context, []);
  await once(proxy.close(), "close");
  assert.equal((await failure(client.search(user, { retries: 0 }))).kind, "network");
  const edit = client.request("PATCH", "/v1/config", { body: {}, retries: 6 });
  setTimeout(() => proxy.listen(port, "127.0.0.1"), 50);
  assert.equal((await edit).status, 200);
});

await test("retries run out, and a fault that will last gets none", async (context) => {
  const { client, arrivalsMs } = await behindProxy(context, [
    page(502),
    page(504),
    problem(503),
    problem(500),
  ]);
  assert.equal((await failure(client.search(user))).message, "not now");
  assert.equal((await failure(client.search(user))).kind, "unexpected");
  assert.equal(arrivalsMs.length, 4);
});

await test("Retry-After is waited for, unless it is past the time-out", async (context) => {
  const inAnHour = new Date(Date.now() + 3_600_000).toUTCString();
  const { client, arrivalsMs } = await behindProxy(context, [problem(503, inAnHour), problem(429, "1")]);
  assert(((await failure(client.search(user))).retryAfterMs ?? 0) > 3_000_000);
  await client.search(user);
  assert(arrivalsMs[2] - arrivalsMs[1] >= 999);
});

await test("the server's own rate limit is waited out", async () => {
  const app = new Cerca({ url, key: keys.search });
  // Each kilobyte counts as a request, so this uses up the burst.
  const large = { ...user, exclude: Array.from({ length: 1000 }, (_, i) => `${i}`.padEnd(200)) };
  await app.search(large);
  const { kind, retryAfterMs } = await failure(app.search(user, { retries: 0 }));
  assert.deepEqual([kind, retryAfterMs], ["rate_limited", 1000]);
  assert.equal((await app.search(user, { retries: 8 })).results.length, 10);
});

await test("a time-out covers the answer's body too", async (context) => {
  const stalls = [hang, (response: Parameters<typeof hang>[0]) => response.write("{")];
  for (const stall of stalls) {
    const { client } = await behindProxy(context, [stall], { timeoutMs: 300 });
    assert.equal((await failure(client.search(user))).kind, "timeout");
  }
});

await test("a signal ends a call, under way or waiting", async (context) => {
  for (const fault of [hang, problem(429, "5")]) {
    const { client } = await behindProxy(context, [fault]);
    const signal = AbortSignal.timeout(300);
    await assert.rejects(client.search(user, { signal }), (reason) => reason === signal.reason);
  }
});

await test("an answer from something else is never taken for cerca's", async (context) => {
  const { client } = await behindProxy(context, [page(200), page(404), page(301, { Location: url })]);
  for (const cause of [/not answer with JSON/, /other than cerca/, /redirects to/]) {
    const { kind, message } = await failure(client.getProvider("p0"));
    assert.equal(kind, "unexpected");
    assert.match(message, cause);
  }
});
