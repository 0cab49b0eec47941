import { defineConfig } from "@playwright/test";

export default defineConfig({
  testDir: "tests",
  outputDir: "../build/console-test-results",
  reporter: "list",
  workers: 1,
  forbidOnly: true,
  // Generous, for loaded machines and sanitizers: no test is about speed.
  timeout: 240_000,
  expect: { timeout: 60_000 },
  use: {
    locale: "en-US",
    viewport: { width: 1440, height: 900 },
    screenshot: "only-on-failure",
    launchOptions: {
      executablePath: process.env.CERCA_BROWSER,
      args: [
        "--disable-gpu",
        "--disable-quic",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
      ],
    },
  },
});
