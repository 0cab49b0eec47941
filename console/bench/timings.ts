// Times the console on a million providers. docs/console.md has the command and the figures.
import { chromium, type Browser, type Locator } from "@playwright/test";

import config from "../playwright.config.ts";
import { Cerca } from "../tests/cerca.ts";

const desktop = { locale: config.use?.locale, viewport: config.use?.viewport };

/** From the start of navigation, with an empty cache, to the frame that has the list, the map and the price. */
async function timeFirstPage(browser: Browser, address: string) {
  const page = await browser.newPage(desktop);
  await page.goto(address, { waitUntil: "commit" });
  const drawn = await page.waitForFunction(
    () =>
      [".results li", ".pin", ".cell", "canvas"].every((part) => document.querySelector(part)) &&
      performance.now(),
  );
  const milliseconds = Number(await drawn.jsonValue());
  await page.close();
  return milliseconds;
}

/** From one step of a slider to the end of the frame that has the server's new list. */
function timeStep(slider: Locator) {
  return slider.evaluate(async (input: HTMLInputElement) => {
    const list = document.querySelector(".comparison > :last-child [aria-busy]");
    if (!list) throw new Error("the previewed list is not on the page");
    const start = performance.now();
    await new Promise((resolve) => {
      new MutationObserver((_, observer) => {
        if (list.ariaBusy === "true") return;
        observer.disconnect();
        requestAnimationFrame(() => setTimeout(resolve));
      }).observe(list, { attributes: true });
      input.stepUp();
      input.dispatchEvent(new Event("input"));
    });
    return performance.now() - start;
  });
}

async function report(name: string, runs: number, measure: () => Promise<number>) {
  const times = [];
  for (let run = 0; run < runs; ++run) times.push(Math.round(await measure()));
  times.sort((a, b) => a - b);
  console.log(`${name}: median ${String(times[runs >> 1])} ms, slowest ${Math.max(...times)} ms, of ${runs}`);
}

const cerca = new Cerca();
const browser = await chromium.launch(config.use?.launchOptions);
try {
  cerca.run(["demo", "--providers", "1000000", "--keep", "cerca.db"]);
  await cerca.serve();
  await report("First page", 9, () => timeFirstPage(browser, cerca.address));
  const page = await browser.newPage(desktop);
  await page.goto(`${cerca.address}/#/tune`);
  await page.getByRole("list", { name: "With your changes" }).waitFor();
  for (const name of ["Reputation", "Radius", "Half-life"])
    await report(name, 41, () => timeStep(page.getByRole("slider", { name })));
} finally {
  await browser.close();
  await cerca.remove();
}
