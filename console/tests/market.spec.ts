import type { Schemas } from "../src/api/types";
import { card, expect, expectAccessible, namesIn, test } from "./fixtures";

test("it shows the funnel, unmet demand and unmatched words", async ({ page, demo }) => {
  const report = await demo.call<Schemas["Report"]>("GET", "report?days=90");
  await page.goto(`${demo.address}/#/market`);
  await page.getByLabel("Period").selectOption("90");
  await expect(card(page, "Funnel")).toContainText(`Hires${report.total.hire.toLocaleString("en-US")}`);
  await expect(page.locator(".unmet")).toHaveCount(new Set(report.unmet_demand.map(({ cell }) => cell)).size);
  await expect(card(page, "Words that matched nothing")).toContainText(
    report.unmatched_words[0]?.words ?? "some words",
  );
  await card(page, "Unmet demand").getByRole("table").getByRole("link").first().click();
  await expect(page).toHaveURL(new RegExp(`#/search\\?lat=${report.unmet_demand[0]?.lat ?? "none"}`));
});

test("a result leads to its provider's page", async ({ page, demo }) => {
  await page.goto(demo.address);
  const first = namesIn(page, "Ranked providers").first();
  const name = await first.innerText();
  await first.click();
  await expect(card(page, name)).toContainText("plomería");
  await page.getByLabel("Period").selectOption("90");
  await expect(card(page, "Week by week")).toContainText("Times shown");
  await expectAccessible(page);
});
