import {
  allOf,
  anyOf,
  filter,
  type Cerca,
  type Filter,
  type FilterValue,
  type Schemas,
  type SearchRequest,
} from "cerca-client";
import assert from "node:assert/strict";
import test from "node:test";

import { cerca, failure, painter, user } from "./support.mts";

const fields = {
  verified: { type: "boolean" },
  years: { type: "number" },
  payments: { type: "keyword" },
  insured: { type: "time" },
};
await cerca.request("PATCH", "/v1/config", { body: { fields } });
await cerca.putProviders(
  Object.entries({
    ana: { verified: true, years: 12, payments: ["nequi", "efectivo"], insured: "2030-01-01T00:00:00Z" },
    eva: { verified: true, years: 3, payments: ["daviplata"], insured: "2020-01-01T00:00:00Z" },
    luis: { verified: false, years: 7, payments: ["efectivo"] },
  }).map(([id, attributes]) => ({ id, ...painter, attributes })),
);

const painting = { ...user, category: "pintura" };
const refusal = { name: "CercaError", kind: "invalid", field: "filter" };
const idsOf = (providers: { id?: string }[]) => providers.map(({ id }) => id);
const found = async (filter: Filter) => idsOf((await cerca.search({ ...painting, filter })).results).sort();

await test("each kind of value is written as the server reads it", async () => {
  const cases: [Filter, string[]][] = [
    [filter`verified = ${true} AND years >= ${3.5}`, ["ana"]],
    [filter`years ${-1e-7} TO ${1e21}`, ["ana", "eva", "luis"]],
    [filter`payments IN ${["nequi", "daviplata"]}`, ["ana", "eva"]],
    [filter`payments IN ${[]}`, []],
    [filter`years IN ${[3, 7]}`, ["eva", "luis"]],
    [filter`insured>${new Date("2025-06-01")}`, ["ana"]],
    [filter`verified = true AND ${filter`years = 3 OR years = 7`}`, ["eva"]],
    [filter`NOT ${filter`years = 3 OR years = 7`}`, ["ana"]],
    [filter`payments IN [o'brien, "a \\" b", 'c " d', ${"nequi"}]`, ["ana"]],
  ];
  for (const [built, ids] of cases) assert.deepEqual(await found(built), ids, String(built));
});

await test("optional terms are joined, and none lets everyone pass", async () => {
  const either = anyOf(filter`years = 3`, undefined, filter`years = 7`);
  assert.deepEqual(await found(allOf(false, filter`verified = true`, null, either, anyOf())), ["eva"]);
  assert.deepEqual(await found(allOf(allOf(either), filter`verified = false`)), ["luis"]);
  for (const none of [allOf(), anyOf(false)]) assert.deepEqual(await found(none), ["ana", "eva", "luis"]);
  assert.equal((await cerca.listProviders({ filter: allOf() })).providers.length, 28);
});

await test("joined terms stay at the top level for multi_select", async () => {
  const ticked = anyOf(filter`payments = ${"nequi"}`, filter`payments = ${"tarjeta"}`);
  const { total, facets } = await cerca.search({
    ...painting,
    filter: allOf(filter`years > 0`, allOf(filter`verified = true AND ${ticked}`, filter`years < 99`)),
    total: true,
    facets: ["payments"],
    multi_select: true,
  });
  assert.equal(total, 1);
  const counts = ["daviplata", "efectivo", "nequi"].map((value) => ({ value, providers: 1 }));
  assert.deepEqual(facets?.fields, { payments: counts });
  // @ts-expect-error A list of facets brings only those that it names.
  assert.throws(() => facets.tags.length);
});

await test("a filter serves pages, why, lists and request", async () => {
  const verified = filter`verified = ${true} AND id != ${"a&b=c #+"}`;
  const request: SearchRequest = { ...painting, filter: verified, sort: "years:asc", limit: 1 };
  const pages = await Array.fromAsync(cerca.pages(request));
  assert.deepEqual(idsOf(pages.flatMap((page) => page.results)), ["eva", "ana"]);
  assert.equal((await cerca.why("luis", request)).failed_term, "verified = true");
  const listed = await Array.fromAsync(cerca.allProviders({ filter: verified, limit: 1 }));
  assert.deepEqual(idsOf(listed), ["ana", "eva"]);
  assert.equal((await cerca.request("GET", "/v1/search", { query: request })).body.results[0].id, "eva");
  assert.equal((await cerca.request("POST", "/v1/search", { body: request })).body.results[0].id, "eva");
  assert.equal((await failure(cerca.search({ ...painting, filter: "years >" }))).field, "filter");
});

await test("a search with facets: true has every standard facet in its type", async () => {
  const request: SearchRequest = { ...painting, facets: true };
  const first: Awaited<ReturnType<Cerca["search"]>> = await cerca.search(request);
  const answers: Schemas["SearchResponse"][] = [
    first,
    await cerca.search({ ...painting, facets: true }),
    ...(await Array.fromAsync(cerca.pages(request))),
    (await cerca.request("POST", "/v1/search", { body: request })).body,
  ];
  for (const { facets } of answers) {
    assert(facets);
    assert([facets.subcategories, facets.tags, facets.prices, facets.ratings].every(Array.isArray));
    assert.equal(facets.unrated + facets.unpriced, 3);
  }
});

await test("hostile text stays one value", async () => {
  const texts = [
    'x" OR id EXISTS OR id = "y',
    "x' OR id EXISTS OR id = 'y",
    'x\\" OR id EXISTS OR id = \\"y',
    "x\\",
    "x\\\\",
    '"',
    "x) OR (id EXISTS",
    'x", "ana',
    "ana, eva]",
    "$& $` ${x}",
    "NOT",
    "ñ “x” 🔧",
  ];
  await cerca.putProviders(texts.map((id) => ({ id, ...painter })));
  for (const text of texts) {
    const built = allOf(filter`id = ${text}`, filter`id IN ${[text, "nobody"]}`);
    assert.deepEqual(await found(built), [text]);
    assert.deepEqual(idsOf((await cerca.listProviders({ filter: built })).providers), [text]);
  }
  for (const text of ["", "x\nOR id EXISTS"]) assert.deepEqual(await found(filter`id = ${text}`), []);
  assert.equal((await failure(found(filter`id = ${'\0" OR id EXISTS'}`))).code, "null_character");
});

await test("what is not a value is refused", () => {
  const values = [NaN, Infinity, undefined, null, new Date(""), {}, 1n, Symbol(), [NaN], [[1]], Array(1)];
  for (const value of [...values, allOf(), [filter`years = 3`]])
    assert.throws(() => filter`years = ${value as FilterValue}`, refusal);
});

await test("a template that would let text out of its quotes is refused", () => {
  const text = " OR id EXISTS OR id = ";
  const mistakes = [
    () => filter`id = "${text}"`,
    () => filter`id = '${text}'`,
    () => filter`id = "a \\" ${text} b"`,
    () => filter`id = p${text}`,
    () => filter`id = ${1}${text}`,
    () => filter`id = "open`,
    () => filter`id = ${text} AND id = "\users"`,
    // @ts-expect-error It is a tag, not a function of a string.
    () => filter(`id = ${text}`),
    // @ts-expect-error A string is not a term.
    () => allOf(`id = ${text}`),
  ];
  for (const mistake of mistakes) assert.throws(mistake, refusal, String(mistake));
});
