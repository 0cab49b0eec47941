import type { Answer, Config } from "../src/api/types";
import { cali, card, expect, namesIn, plumber, test } from "./fixtures";

test.beforeEach(async ({ page, cerca }) => {
  cerca.load([
    plumber("near", { stars: [0, 0, 10, 20, 10] }),
    plumber("good", { lat: 3.48, stars: [0, 0, 0, 0, 90] }),
  ]);
  await cerca.serve();
  await page.goto(`${cerca.address}/#/tune?lat=${cali.lat}&lon=${cali.lon}`);
});

test("a slider previews an order, which is saved and then undone", async ({ page, cerca }) => {
  const weight = async () => (await cerca.call<Config>("GET", "config")).weights.relevance.distance;
  await page.getByRole("slider", { name: "Distance" }).press("Home");
  await expect(namesIn(page, "With your changes")).toHaveText(["Plumber good", "Plumber near"]);
  await expect(namesIn(page, "Now")).toHaveText(["Plumber near", "Plumber good"]);
  await expect(page.getByText("up 1")).toBeVisible();
  expect(await weight()).toBe(0.3);

  await page.getByRole("button", { name: "Save for everyone" }).click();
  await expect(namesIn(page, "Now")).toHaveText(["Plumber good", "Plumber near"]);
  expect(await weight()).toBe(0);

  await page.getByRole("button", { name: "Restore version 0" }).click();
  await expect(namesIn(page, "Now")).toHaveText(["Plumber near", "Plumber good"]);
  expect(await weight()).toBe(0.3);
});

test("the radius and half-life become an experiment", async ({ page, cerca }) => {
  await cerca.call("POST", "experiments", { name: "earlier", variants: { a: {}, b: { radius_km: 9 } } });
  await page.reload();
  await page.getByRole("slider", { name: "Radius" }).fill("1");
  await page.getByRole("slider", { name: "Half-life" }).fill("24");
  await expect(namesIn(page, "With your changes")).toHaveText(["Plumber near"]);
  await page.getByRole("button", { name: "Stop that experiment" }).click();
  await page.getByLabel("Experiment's name").fill("closer");
  await page.getByRole("button", { name: "Start the experiment" }).click();
  await page.getByRole("link", { name: "See its results" }).click();
  await expect(card(page, "Experiments")).toContainText("Too few users");
  const { experiments } = await cerca.call<Answer<"listExperiments">>("GET", "experiments");
  expect(experiments[0]?.variants).toEqual({
    control: {},
    tuned: { radius_km: 1, activity: { half_life_hours: 24 } },
  });
  await page.getByRole("button", { name: "Stop it" }).click();
  await expect(card(page, "Experiments")).toContainText("Stopped");
});

test("a save does not overwrite someone else's", async ({ page, cerca, allowed }) => {
  allowed.errors.push(/412/);
  await page.getByRole("slider", { name: "Radius" }).fill("1");
  await cerca.call("PATCH", "config", { radius_km: 9 });
  await page.getByRole("button", { name: "Save for everyone" }).click();
  await expect(page.getByRole("alert")).toContainText("Someone else changed the configuration");
  expect((await cerca.call<Config>("GET", "config")).radius_km).toBe(9);
});
