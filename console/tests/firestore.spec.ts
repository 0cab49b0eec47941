import { spawn } from "node:child_process";
import { join } from "node:path";
import { createInterface } from "node:readline";

import { card, expect, expectAccessible, test } from "./fixtures";

/** A Firestore that says what it is told to. */
function scriptedService() {
  const peer = spawn("node", [join(import.meta.dirname, "../../tests/google/peer.js"), "scripted_service"]);
  const answers = createInterface({ input: peer.stdout })[Symbol.asyncIterator]();
  const call = async <Answer>(...values: unknown[]) => {
    peer.stdin.write(`${JSON.stringify(values)}\n`);
    return JSON.parse(String((await answers.next()).value)) as Answer;
  };
  const sendFullSet = async (stream: number, name: string, fields: object) => {
    await expect.poll(() => call<unknown[]>("opened")).toHaveLength(stream + 1);
    await call("send", stream, [
      { documentChange: { document: { name, fields }, targetIds: [1] } },
      { targetChange: { targetChangeType: "CURRENT" } },
      { targetChange: { readTime: { seconds: 1_796_000_000 } } },
    ]);
  };
  return { call, sendFullSet, [Symbol.dispose]: () => peer.kill() };
}

for (const [locale, heading] of [
  ["en-US", "Bad documents"],
  ["es-CO", "Documentos con errores"],
] as const) {
  test.describe(locale, () => {
    test.use({ locale });
    test("bad documents and bad weights are listed by name and cause", async ({ page, cerca }) => {
      using service = scriptedService();
      await cerca.serve(["--db", ":memory:", "--firestore", "app"], {
        FIRESTORE_EMULATOR_HOST: `127.0.0.1:${await service.call<number>("start")}`,
      });
      await service.sendFullSet(0, "ScoringWeights", { radius_km: { stringValue: "far" } });
      await service.sendFullSet(1, "<b>draft", { name: { stringValue: "Ana" } });
      await expect.poll(() => cerca.call("GET", "firestore")).toMatchObject({ bad_document_count: 2 });

      await page.goto(cerca.address);
      await expect(
        card(page, "Firestore").getByRole("group", { name: heading }).getByRole("row"),
      ).toContainText([
        /Document/,
        /config\/ScoringWeights.*radius_km must be a number/,
        /providers\/<b>draft.*location is required/,
      ]);
      await expect(page.locator("input[type=file]")).toHaveCount(0);
      await expectAccessible(page);
    });
  });
}
