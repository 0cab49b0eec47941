import type { Schemas } from "../src/api/types";
import { card, expect, expectAccessible, test } from "./fixtures";

test("a model is trained, promoted and rolled back", async ({ page, demo }) => {
  const live = async () => (await demo.call<Schemas["Marketplace"]>("GET", "marketplace")).live_model;
  await page.goto(`${demo.address}/#/learn`);
  const training = card(page, "Training");
  await training.getByRole("button", { name: "Train a model" }).click();
  await expect(training).toContainText("Model 2 beats", { timeout: 200_000 });
  await expect(training.getByRole("row", { name: /^The (formula|new model) 0\.\d+ ±/ })).toHaveCount(2);
  await expect(training).toContainText(/Simulated.*Relative price/);
  await expectAccessible(page);

  await page.getByRole("button", { name: "Promote: Model 2" }).click();
  await expect(page.getByRole("row", { name: "Model 2 In use" })).toBeVisible();
  expect(await live()).toBe(2);
  await page.getByRole("button", { name: "Roll back" }).click();
  await expect(page.getByRole("row", { name: "The formula In use" })).toBeVisible();
  expect(await live()).toBeNull();
});

test("an experiment has a verdict in words, and its winner is adopted", async ({ page, demo }) => {
  await page.goto(`${demo.address}/#/learn`);
  const experiments = card(page, "Experiments");
  await expect(experiments).toContainText(/“model” wins: it brings more contacts.*plausibly from \+/);
  await expect(experiments.getByRole("img", { name: "interval over time" })).toBeVisible();
  await experiments.getByRole("button", { name: "Give everyone “model”" }).click();
  await expect(experiments).toContainText("Stopped");
  await page.getByRole("link", { name: "Search" }).click();
  await expect(page.getByText("A model sets this order")).toBeVisible();
});

test("with no log, it says how much is needed", async ({ page, cerca }) => {
  await cerca.serve();
  await page.goto(`${cerca.address}/#/learn`);
  await expect(card(page, "Training")).toContainText("needs 10,000 more shown results");
  await expect(page.getByRole("button", { name: "Train a model" })).toBeDisabled();
  await expect(card(page, "Experiments")).toContainText("no experiments yet");
  await expect(card(page, "Calibration").getByText("No proposal yet")).toHaveCount(3);
  await expect(page.getByText("Simulated")).toHaveCount(0);
});

test("calibration's proposals are shown and applied", async ({ page, cerca }) => {
  await cerca.serve();
  // A log that supports a proposal is too large for a test, so one is added to the server's own answer.
  await page.route(
    "**/v1/calibration",
    async (route) => {
      const real = await cerca.call<Schemas["Calibration"]>("GET", "calibration");
      const half_life = { searches: 90_000, missing: null, hours: { value: 30, low: 26, high: 35 } };
      await route.fulfill({ json: { ...real, half_life, patch: { activity: { half_life_hours: 30 } } } });
    },
    { times: 1 },
  );
  await page.goto(`${cerca.address}/#/learn`);
  await expect(card(page, "Calibration")).toContainText("26 h – 35 h");
  await page.getByRole("button", { name: "Apply the proposals" }).click();
  await expect(card(page, "Calibration")).toContainText("Applied");
  expect(await cerca.call("GET", "config")).toMatchObject({ activity: { half_life_hours: 30 } });
});
