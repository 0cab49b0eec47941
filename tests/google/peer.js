// Runs the calls that the Python tests send, one JSON line each, and answers each with one line.
import { createInterface } from "node:readline";

const calls = await import(`./${process.argv[2]}.js`);
for await (const line of createInterface({ input: process.stdin })) {
  const [name, ...values] = JSON.parse(line);
  console.log(JSON.stringify((await calls[name](...values)) ?? null));
}
process.exit();
