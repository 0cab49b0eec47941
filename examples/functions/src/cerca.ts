import { Cerca } from "cerca-client";

let client: Cerca | undefined;

/** Made on first use, so that `score` runs without these variables. */
export function cerca(): Cerca {
  client ??= new Cerca({
    url: process.env.CERCA_URL ?? "",
    key: process.env.CERCA_WRITE_KEY,
    timeoutMs: 3000,
  });
  return client;
}
