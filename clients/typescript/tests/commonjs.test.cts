/* eslint-disable @typescript-eslint/no-require-imports -- loading by require is what is tested */
import type * as Client from "cerca-client";
import type Assert from "node:assert";
import type Test from "node:test";

const assert: typeof Assert = require("node:assert/strict") as typeof Assert;
const test = require("node:test") as typeof Test;
const { Cerca, CercaError } = require("cerca-client") as typeof Client;

void test("require gives a working client, and the same error class as import", async () => {
  const cerca = new Cerca({ url: process.env.SERVER_URL ?? "", key: process.env.SEARCH_KEY });
  assert.equal((await cerca.search({ lat: 3.4516, lon: -76.532, category: "plomería" })).results.length, 10);
  assert.equal((await import("cerca-client")).CercaError, CercaError);
});
