import { card, expect, expectAccessible, namesIn, test } from "./fixtures";

const rows = [
  "ficha,nombre,latitud,longitud,oficio",
  "1,Ana,3.45,-76.53,plomería",
  "2,Beto,norte,-76.53,plomería",
  "3,Cata,3.46,-76.53,plomería",
];

test("an empty store opens on Import, where a file is dropped, corrected and confirmed", async ({
  page,
  cerca,
}) => {
  await cerca.serve();
  await page.goto(cerca.address);
  const dataTransfer = await page.evaluateHandle((content) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([content], "proveedores.csv"));
    return transfer;
  }, rows.join("\n"));
  await page.getByText("Drop a file here").dispatchEvent("drop", { dataTransfer });

  const confirm = page.getByRole("button", { name: "Confirm the import" });
  await expect(page.getByLabel("Latitude", { exact: true })).toHaveValue("latitud");
  await expect(card(page, "Check and confirm")).toContainText("Choose the column for: Id");
  await page.getByLabel("Id", { exact: true }).selectOption("ficha");
  await expect(page.getByRole("row", { name: "latitud norte" })).toBeVisible();
  await expect(confirm).toBeDisabled();
  await expectAccessible(page);
  await page.getByLabel("Skip the bad rows").check();
  await expect(confirm).toBeEnabled();
  expect(await cerca.call("GET", "marketplace")).toMatchObject({ providers: 0 });

  await confirm.click();
  await expect(page.getByText("Imported. New: 2")).toBeVisible();
  await page.getByRole("link", { name: "Search them" }).click();
  await expect(namesIn(page, "Ranked providers")).toHaveCount(2);
});

test("a file with no categories takes one for every row", async ({ page, cerca }) => {
  await cerca.serve();
  await page.goto(cerca.address);
  await page.getByLabel("Drop a file here").setInputFiles({
    name: "a.csv",
    mimeType: "text/csv",
    buffer: Buffer.from("id,lat,lon\n1,3.45,-76.53\n"),
  });
  await page.getByLabel("Or one category for every row").fill("pintura");
  await page.getByRole("button", { name: "Confirm the import" }).click();
  await expect(page.getByText("Imported. New: 1")).toBeVisible();
  expect(await cerca.call("GET", "marketplace")).toMatchObject({ categories: [{ name: "pintura" }] });
});

test("a declared field's column is shown, and can be changed", async ({ page, cerca }) => {
  await cerca.serve();
  await cerca.call("PATCH", "config", { fields: { years: { type: "number" } } });
  await page.goto(cerca.address);
  await page.getByLabel("Drop a file here").setInputFiles({
    name: "a.csv",
    mimeType: "text/csv",
    buffer: Buffer.from("id,lat,lon,category,years,trayectoria\n1,3.45,-76.53,pintura,4,9\n"),
  });
  await expect(page.getByLabel("attributes.years")).toHaveValue("years");
  await page.getByLabel("attributes.years").selectOption("trayectoria");
  await expect(page.getByText("Columns not used: years.")).toBeVisible();
  await page.getByRole("button", { name: "Confirm the import" }).click();
  await expect(page.getByText("Imported. New: 1")).toBeVisible();
  expect(await cerca.call("GET", "providers/1")).toMatchObject({ attributes: { years: 9 } });
});
