import { Cerca } from "cerca-client";
import assert from "node:assert/strict";
import test from "node:test";
import { inspect } from "node:util";

import { cerca, failure, keys, painter, url, user } from "./support.mts";

const plumbing = { ...user, category: "plomería" };

await test("a search key searches, suggests, asks a price and reports a click", async () => {
  const app = new Cerca({ url: `${url}/`, key: `${keys.search ?? ""}\n` });
  const { search_id, results } = await app.search({ ...user, q: "destapes", limit: 2 });
  assert.deepEqual(
    results.map((result) => result.id),
    ["p0", "p1"],
  );
  assert(search_id);
  assert.deepEqual(await app.recordEvents({ search_id, provider_id: "p1", type: "click" }), { accepted: 1 });
  assert.equal((await app.suggest({ ...user, q: "plo" })).suggestions[0].category, "plomería");
  assert.equal(
    (await app.price({ category: "plomería", subcategory: "destapes", lat: undefined })).mean,
    45000,
  );
});

await test("a token searches as its own user, and as no other", async () => {
  const { token, expires_at } = await cerca.createToken({ user_id: "ana", ttl_seconds: 600 });
  assert(Math.abs(Date.parse(expires_at) - Date.now() - 600_000) < 60_000);
  const app = new Cerca({ url, key: token });
  assert.equal((await app.search({ ...plumbing, limit: 2 })).results.length, 2);
  assert((await app.search({ ...plumbing, user_id: "ana" })).search_id);
  const { kind, field } = await failure(app.search({ ...plumbing, user_id: "luis" }));
  assert.deepEqual({ kind, field }, { kind: "forbidden", field: "user_id" });
  assert.equal((await failure(app.createToken({ user_id: "ana" }))).kind, "forbidden");
});

await test("pages show each provider once", async () => {
  const pages = await Array.fromAsync(cerca.pages({ ...plumbing, limit: 7 }));
  assert.deepEqual(
    pages.map((page) => page.results.length),
    [7, 7, 7, 4],
  );
  assert.equal(new Set(pages.flatMap((page) => page.results.map((result) => result.id))).size, 25);
});

await test("a provider's life, under an id that a URL would mangle", async () => {
  const id = "a/b ñ?#%2F+";
  assert.equal((await cerca.putProvider(id, painter)).outcome, "created");
  await cerca.patchProvider(id, { name: "Doña Luz", version: 2 });
  await cerca.rate({ id, provider_id: id, stars: 5 });
  await cerca.putRating(id, { provider_id: id, stars: 3 });
  assert.partialDeepStrictEqual(await cerca.getProvider(id), { id, name: "Doña Luz", rating: 3 });
  assert.equal((await cerca.why(id, plumbing)).excluded_by, "trade");
  await cerca.withdrawRating(id);
  assert.equal((await cerca.getProvider(id))?.rating, null);
  assert.equal((await cerca.deleteProvider(id, { version: 1 })).outcome, "stale");
  await cerca.deleteProvider(id);
  assert.equal(await cerca.getProvider(id), null);
  assert.equal((await cerca.putProviders(["x", "y"].map((id) => ({ id, ...painter })))).created, 2);
});

await test("one listing changes, and the provider's others stay", async () => {
  const [id, listingId] = ["l/1", "a/b ñ?#"];
  const listing = { category: "gas", price: 30000, title: "Revisión", unit: "visita" };
  await cerca.putProvider(id, { ...painter, version: 1 });
  assert.equal((await cerca.putListing(id, listingId, listing, { version: 1 })).outcome, "stale");
  assert.equal((await cerca.putListing(id, listingId, listing, { version: 2 })).outcome, "created");
  assert.equal((await cerca.putListing(id, listingId, { ...listing, price: 35000 })).outcome, "updated");
  const { results } = await cerca.search({ ...user, category: "gas" });
  assert.partialDeepStrictEqual(results[0], { id, listing_id: listingId, price: 35000, unit: "visita" });
  assert.equal((await cerca.deleteListing(id, listingId, { version: 2 })).outcome, "stale");
  assert.equal((await cerca.deleteListing(id, listingId)).outcome, "deleted");
  assert.equal((await failure(cerca.deleteListing(id, listingId))).code, "unknown_listing");
  assert.equal((await failure(cerca.deleteListing(id, ".."))).field, "listing_id");
  assert.equal((await cerca.getProvider(id))?.listings?.length, 1);
});

await test("the list has each provider once, in order of id, the inactive too", async () => {
  await cerca.putProvider("resting", { ...painter, active: false });
  const first = await cerca.listProviders({ limit: 7 });
  const rest = await Array.fromAsync(cerca.allProviders({ limit: 7, cursor: first.next_cursor ?? "" }));
  const ids = (await Array.fromAsync(cerca.allProviders())).map(({ id }) => id);
  assert.deepEqual(
    [...first.providers, ...rest].map(({ id }) => id),
    ids,
  );
  assert.deepEqual(ids, [...new Set(ids)].sort());
  assert(ids.length > 25 && ids.includes("resting"));
});

await test("request reaches the other routes", async () => {
  const etag = (await cerca.request("GET", "/v1/config")).headers.get("ETag") ?? "";
  const edit = { body: { widen_max_km: 40 }, header: { "If-Match": etag } };
  assert.equal((await cerca.request("PATCH", "/v1/config", edit)).body.widen_max_km, 40);
  assert.equal((await failure(cerca.request("PATCH", "/v1/config", edit))).kind, "conflict");
  const first = await cerca.request("GET", "/v1/config/versions/{version}", { path: { version: 0 } });
  assert.equal(first.body.widen_max_km, 50);
  const query = { ...plumbing, limit: 1, exclude: ["p0", "p1"] };
  assert.equal((await cerca.request("GET", "/v1/search", { query })).body.results[0].id, "p10");
  const file = await cerca.request("POST", "/v1/import", {
    body: new TextEncoder().encode("id,y,x,oficio\nz,3.4,-76.5,gas\n"),
    query: { map: ["lat=y", "lon=x", "category=oficio"], dry_run: true },
  });
  assert.partialDeepStrictEqual(file.body, { rows: 1, refusal: null, columns: { category: "oficio" } });
});

await test("errors have a kind and name the field, and the types refuse the same mistakes", async () => {
  const app = new Cerca({ url, key: keys.search });
  const cases: [() => Promise<unknown>, object][] = [
    // @ts-expect-error The field is radius_km.
    [() => app.search({ ...user, radius: 3 }), { kind: "invalid", status: 400, field: "radius" }],
    // @ts-expect-error There is no such order.
    [() => app.search({ ...user, sort: "best" }), { kind: "invalid", field: "sort" }],
    // @ts-expect-error A rating needs an id.
    [() => cerca.rate({ provider_id: "p0", stars: 5 }), { kind: "invalid", field: "id" }],
    // @ts-expect-error There is no such route.
    [() => cerca.request("GET", "/v1/nothing"), { kind: "not_found" }],
    // @ts-expect-error The route needs its name.
    [() => cerca.request("GET", "/v1/experiments/{name}"), { kind: "invalid", field: "name" }],
    [() => app.search({ ...user, explain: true }), { kind: "forbidden", field: "explain" }],
    [() => new Cerca({ url }).search(user), { kind: "unauthorized", problem: { title: "Unauthorized" } }],
    [() => new Cerca({ url: `${url}/v1`, key: keys.admin }).getProvider("p0"), { kind: "not_found" }],
    [() => cerca.patchProvider("p0", { name: "x".repeat(300_000) }), { kind: "too_large" }],
  ];
  for (const [call, expected] of cases) {
    const { kind, status, field, problem } = await failure(call());
    assert.partialDeepStrictEqual({ kind, status, field, problem }, expected);
  }
});

await test("what JSON or a URL would silently change is refused", async () => {
  assert.equal((await failure(cerca.patchProvider("p0", { availability: NaN }))).field, "availability");
  assert.equal((await failure(cerca.patchProvider("p0", { attributes: { on: new Date("") } }))).field, "on");
  assert.equal((await failure(cerca.putProviders([{ id: "p0", version: Infinity }]))).field, "version");
  for (const id of ["", ".", ".."]) assert.equal((await failure(cerca.deleteProvider(id))).field, "id");
});

await test("bad options are refused at once, and a key is never printed", () => {
  assert.throws(() => new Cerca({ url: "localhost:8080" }), /url must be like/);
  assert.throws(() => new Cerca({ url, key: "two\nlines" }), /^TypeError: key must be[^\n]*$/);
  assert.doesNotMatch(inspect(new Cerca({ url, key: "secret" }), { showHidden: true, depth: 9 }), /secret/);
});
