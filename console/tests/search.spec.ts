import type { Schemas } from "../src/api/types";
import { cali, card, expect, namesIn, plumber, test } from "./fixtures";

test("it opens on a search, with the map, the signals and the price", async ({ page, demo }) => {
  await page.goto(demo.address);
  await expect(namesIn(page, "Ranked providers")).toHaveCount(10);
  await expect(page.getByRole("img", { name: /^Distance .*Availability .*Gate/ })).toHaveCount(10);
  await expect(page.locator(".pin")).toHaveCount(10);
  await expect(page.locator(".radius")).toBeVisible();
  await expect(page.locator(".cell")).not.toHaveCount(0);
  await expect(page.locator(".leaflet-control-scale")).toContainText("km");
  await expect(card(page, "Reference price")).toContainText(/\$\d/);
  await expect(page.getByRole("img", { name: "Providers by price" })).toBeVisible();
  await page.getByRole("button", { name: "Show more" }).click();
  await expect(namesIn(page, "Ranked providers")).toHaveCount(20);
});

test("a suggestion is chosen by keyboard, a place by a click, and the address holds both", async ({
  page,
  demo,
}) => {
  await page.goto(demo.address);
  await page.getByRole("combobox", { name: "What do you need?" }).fill("cerraj");
  await expect(page.getByRole("listbox").getByRole("option").first()).toContainText("cerrajería");
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await expect(page.getByLabel("Category", { exact: true })).toHaveValue("cerrajería");

  const before = page.url();
  await page.getByRole("group", { name: "Map of the search" }).click({ position: { x: 600, y: 400 } });
  await expect(page).not.toHaveURL(before);
  await page.reload();
  await expect(page.getByLabel("Category", { exact: true })).toHaveValue("cerrajería");
  const { results } = await demo.call<Schemas["SearchResponse"]>("GET", page.url().split("#/")[1] ?? "");
  await expect(namesIn(page, "Ranked providers").first()).toHaveText(results[0]?.name ?? "nobody");
});

test("it says what it made of the words", async ({ page, demo }) => {
  await page.goto(`${demo.address}/#/search?q=plomero`);
  await expect(card(page, "Ranked providers")).toContainText("Understood as plomería");
  await page.getByRole("combobox", { name: "What do you need?" }).fill("zzqqxx");
  await page.keyboard.press("Enter");
  await expect(card(page, "Ranked providers")).toContainText("match no trade and no name");
});

test("it says why a provider is missing", async ({ page, cerca, allowed }) => {
  cerca.load([
    plumber("near"),
    plumber("second", { lat: 3.48 }),
    plumber("far", { name: "Zacarías Lejano", lat: 3.9 }),
  ]);
  await cerca.serve();
  await page.goto(`${cerca.address}/#/search?lat=${cali.lat}&lon=${cali.lon}&limit=1`);
  const why = card(page, "Why is someone missing?");
  await why.getByRole("combobox").fill("Zacarías Lejano");
  await expect(why.getByRole("option", { name: "Zacarías" })).toBeInViewport();
  await why.getByRole("button", { name: "Ask" }).click();
  await expect(why).toContainText("Zacarías Lejano is outside the radius");

  await why.getByRole("combobox").fill("second");
  await why.getByRole("button", { name: "Ask" }).click();
  await expect(why).toContainText(/ranks 2.*Score lost to Plumber near.*Distance/);

  allowed.errors.push(/404/);
  await why.getByRole("combobox").fill("nobody");
  await why.getByRole("button", { name: "Ask" }).click();
  await expect(why.getByRole("alert")).toContainText("not found");
});

test("the console's searches stay out of the log", async ({ page, cerca }) => {
  cerca.load([plumber("a")]);
  await cerca.serve();
  await page.goto(cerca.address);
  await expect(namesIn(page, "Ranked providers")).toHaveCount(1);
  await page.getByRole("link", { name: "Tune" }).click();
  await expect(namesIn(page, "With your changes")).toHaveCount(1);
  await cerca.call("POST", "search", { ...cali, category: "plomería" });
  await page.close();
  await cerca.stop();
  const report = JSON.parse(cerca.run(["report", "--json"])) as Schemas["Report"];
  expect(report.total.searches).toBe(1);
});

test("the gate's cut is drawn on a badly rated provider", async ({ page, cerca }) => {
  cerca.load([plumber("good", { stars: [0, 0, 0, 5, 40] }), plumber("bad", { stars: [30, 5, 0, 5, 5] })]);
  await cerca.serve();
  await page.goto(cerca.address);
  await expect(page.locator(".signal-bar .gate")).toHaveCount(1);
  await expect(page.getByRole("listitem").filter({ hasText: "Plumber bad" })).toContainText(/Gate × 0\.\d\d/);
});
