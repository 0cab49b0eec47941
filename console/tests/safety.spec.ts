import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";

import { cali, card, expect, expectAccessible, namesIn, plumber, test } from "./fixtures";

const markup = "<img src=x onerror=alert(1)>";

test("markup in a name, a trade or a neighbourhood stays text", async ({ page, cerca }) => {
  const expectText = async (selector: string) => {
    await expect(page.locator(selector).filter({ hasText: markup }).first()).toBeVisible();
    await expect(page.locator("img")).toHaveCount(0);
  };
  cerca.load([plumber("a/b?#", { name: markup, listings: [{ category: markup, subcategory: markup }] })]);
  await cerca.serve();
  const ring = [
    [-76.7, 3.3],
    [-76.4, 3.3],
    [-76.4, 3.6],
    [-76.7, 3.6],
    [-76.7, 3.3],
  ];
  const feature = {
    type: "Feature",
    properties: { name: `barrio ${markup}` },
    geometry: { type: "Polygon", coordinates: [ring] },
  };
  await cerca.call("PUT", "neighborhoods", { type: "FeatureCollection", features: [feature] });

  await page.goto(`${cerca.address}/#/search?lat=${cali.lat}&lon=${cali.lon}`);
  await expectText(".results a");
  await expect(page.locator(".cell")).not.toHaveCount(0);
  await page.locator(".pin").hover();
  await expectText(".leaflet-tooltip");
  await page.locator(".neighborhood").hover({ position: { x: 300, y: 300 } });
  await expectText(".leaflet-tooltip:has-text('barrio')");
  await namesIn(page, "Ranked providers").click();
  await expectText("h2");
  await expectText("td");
});

test("the policy allows no other host, until a street map is named on the map", async ({
  page,
  cerca,
  allowed,
}) => {
  const tiles = createServer((_, response) =>
    response
      .writeHead(200, { "Content-Type": "image/svg+xml" })
      .end('<svg xmlns="http://www.w3.org/2000/svg"/>'),
  );
  await once(tiles.listen(0, "127.0.0.1").unref(), "listening");
  const origin = `http://127.0.0.1:${(tiles.address() as AddressInfo).port}`;
  cerca.load([plumber("a")]);
  await cerca.serve();
  const policy = (await page.goto(cerca.address))?.headers()["content-security-policy"];
  expect(policy).toMatch(/^default-src 'none'.*frame-ancestors 'none'/);
  expect(policy).not.toMatch(/unsafe|http|\*/);

  allowed.origins.push(origin);
  await page.getByText("Street map").click();
  await page.getByLabel("Tile address").fill(`${origin}/{z}/{x}/{y}.svg`);
  await page.getByLabel("Credit").fill(markup);
  await page.getByRole("button", { name: "Save and reload" }).click();
  await expect(page.locator(".leaflet-tile-loaded")).not.toHaveCount(0);
  await expect(page.locator(".credit")).toHaveText(markup);
});

test("it asks for the admin key, and takes no lesser one", async ({ page, cerca, allowed }) => {
  allowed.errors.push(/status of 40[13]/);
  cerca.load([plumber("a")]);
  const keyOf = (kind: string) => cerca.run(["keys", "create", kind]).trim();
  const [search, admin] = [keyOf("search"), keyOf("admin")];
  await cerca.serve();
  await page.goto(cerca.address);
  await page.getByLabel("Admin key").fill(search);
  await page.keyboard.press("Enter");
  await expect(page.getByRole("alert")).toContainText("not an admin key");
  await expectAccessible(page);
  await page.getByLabel("Admin key").fill(admin);
  await page.keyboard.press("Enter");
  await expect(namesIn(page, "Ranked providers")).toHaveCount(1);
  await page.reload();
  await expect(namesIn(page, "Ranked providers")).toHaveCount(1);
  await page.getByRole("button", { name: "Forget the key" }).click();
  await expect(page.getByLabel("Admin key")).toBeVisible();
});

test("a lost connection is reported, and the search can be tried again", async ({ page, cerca, allowed }) => {
  allowed.errors.push(/ERR_FAILED/);
  cerca.load([plumber("a")]);
  await cerca.serve();
  await page.route("**/v1/search", (route) => route.abort(), { times: 1 });
  await page.goto(cerca.address);
  await expect(card(page, "Ranked providers").getByRole("alert")).toContainText("does not answer");
  await page.getByRole("button", { name: "Try again" }).click();
  await expect(namesIn(page, "Ranked providers")).toHaveCount(1);
});
