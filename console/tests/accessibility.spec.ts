import { expect, expectAccessible, test } from "./fixtures";

const settings = [
  {
    title: "English, light, on a desktop",
    use: { locale: "en-US", colorScheme: "light" },
    pages: ["Search", "Tune", "Learn", "Market", "Import"],
  },
  {
    title: "Spanish, dark, on a phone",
    use: { locale: "es-CO", colorScheme: "dark", viewport: { width: 360, height: 740 } },
    pages: ["Buscar", "Ajustar", "Aprender", "Mercado", "Importar"],
  },
] as const;

for (const { title, use, pages } of settings) {
  test.describe(title, () => {
    test.use(use);
    test("every page is reached by keyboard, fits the width and has no serious axe finding", async ({
      page,
      demo,
    }) => {
      await page.goto(demo.address);
      await expect(page.locator("html")).toHaveAttribute("lang", use.locale.slice(0, 2));
      for (const name of pages) {
        await page.keyboard.press("Tab");
        await page.keyboard.press("Enter");
        await expect(page.getByRole("heading", { level: 1 })).toHaveText(name);
        await expectAccessible(page);
        expect(
          await page.evaluate(() => document.documentElement.scrollWidth - innerWidth),
        ).toBeLessThanOrEqual(0);
      }
    });
  });
}
