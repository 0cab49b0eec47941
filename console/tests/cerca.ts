import { execFileSync, spawn, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const binary = process.env.CERCA_BINARY ?? join(import.meta.dirname, "../../build/bin/cerca");
const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith("CERCA_")));

/** The real binary, on a store in a folder of its own. */
export class Cerca {
  readonly folder = mkdtempSync(join(tmpdir(), "cerca-console-"));
  private server?: ChildProcess;
  address = "";

  run(command: string[]): string {
    return execFileSync(binary, command, { cwd: this.folder, env, encoding: "utf8", stdio: "pipe" });
  }

  load(providers: object[]) {
    const lines = providers.map((provider) => `${JSON.stringify(provider)}\n`);
    writeFileSync(join(this.folder, "providers.jsonl"), lines.join(""));
    this.run(["import", "providers.jsonl"]);
  }

  async serve(options: string[] = [], variables: Record<string, string> = {}) {
    const server = spawn(binary, ["serve", "--port", "0", ...options], {
      cwd: this.folder,
      env: { ...env, ...variables },
      stdio: ["ignore", "ignore", "pipe"],
    });
    this.server = server;
    let log = "";
    this.address = await new Promise((resolve, reject) => {
      server.stderr.on("data", (chunk) => {
        log += String(chunk);
        const address = /(http:\/\/[\d.]+:\d+) /.exec(log)?.[1];
        if (address) resolve(address);
      });
      server.on("exit", () => reject(new Error(`the server stopped: ${log}`)));
    });
  }

  async call<Body>(method: string, path: string, body?: object): Promise<Body> {
    const response = await fetch(`${this.address}/v1/${path}`, { method, body: JSON.stringify(body) });
    if (!response.ok) throw new Error(await response.text());
    return (await response.json()) as Body;
  }

  /** Returns once everything, the log included, is on disk. */
  async stop() {
    if (this.server?.kill()) await once(this.server, "exit");
    this.server = undefined;
  }

  async remove() {
    await this.stop();
    rmSync(this.folder, { recursive: true });
  }
}
