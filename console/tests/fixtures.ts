import { cpSync } from "node:fs";

import { AxeBuilder } from "@axe-core/playwright";
import { test as base, expect, type Page } from "@playwright/test";

import { Cerca } from "./cerca";

export const cali = { lat: 3.4516, lon: -76.532 };

export const plumber = (id: string, fields: object = {}) => ({
  id,
  name: `Plumber ${id}`,
  ...cali,
  listings: [{ category: "plomería", subcategory: "destapes", price: 45000 }],
  ...fields,
});

interface Fixtures {
  /** An empty store, not yet served. */
  cerca: Cerca;
  /** A served copy of the demo's store. */
  demo: Cerca;
  /** What a test provokes on purpose: console errors that match, and requests to these origins. */
  allowed: { errors: RegExp[]; origins: string[] };
}

async function withCerca(use: (cerca: Cerca) => Promise<void>) {
  const cerca = new Cerca();
  await use(cerca);
  await cerca.remove();
}

export const test = base.extend<Fixtures, { demoStore: string }>({
  demoStore: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
    ({}, use) =>
      withCerca((maker) => {
        maker.run(["demo", "--keep", "cerca.db"]);
        return use(maker.folder);
      }),
    { scope: "worker" },
  ],
  // eslint-disable-next-line no-empty-pattern -- As above.
  cerca: ({}, use) => withCerca(use),
  demo: async ({ cerca, demoStore }, use) => {
    cpSync(demoStore, cerca.folder, { recursive: true });
    await cerca.serve();
    await use(cerca);
  },
  // Every test fails on a console error, a breach of the Content-Security-Policy or a request to another host.
  allowed: [
    async ({ page, cerca }, use) => {
      const allowed: Fixtures["allowed"] = { errors: [], origins: [] };
      const errors: string[] = [];
      const origins = new Set<string>();
      page.on("console", (message) => {
        if (message.type() === "error") errors.push(message.text());
      });
      page.on("pageerror", (error) => errors.push(error.message));
      page.on("request", (request) => origins.add(new URL(request.url()).origin));
      await use(allowed);
      expect(errors.filter((error) => !allowed.errors.some((pattern) => pattern.test(error)))).toEqual([]);
      expect([...origins].filter((origin) => !allowed.origins.includes(origin))).toEqual([cerca.address]);
    },
    { auto: true },
  ],
});

export const card = (page: Page, name: string) => page.getByRole("region", { name, exact: true });
export const namesIn = (page: Page, list: string) => page.getByRole("list", { name: list }).getByRole("link");

export async function expectAccessible(page: Page) {
  await expect(page.locator(".waiting, [aria-busy=true]")).toHaveCount(0);
  const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze();
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  expect(serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`))).toEqual([]);
}

export { expect };
