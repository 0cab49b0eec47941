import { CercaError } from "./error.js";
import { Filter } from "./filter.js";

type Scalar = string | number | boolean;

function refuse(field: string, problem: string): never {
  throw new CercaError("invalid", `${field} ${problem}`, { field });
}

/** JSON would turn NaN and a bad date into null, which clears a field. */
export function toJson(value: unknown): string {
  return JSON.stringify(value, function (this: Record<string, unknown>, name, item: unknown) {
    const original = this[name];
    const number = original instanceof Date ? original.getTime() : original;
    if (typeof number === "number" && !Number.isFinite(number)) refuse(name, `is ${String(original)}`);
    return item;
  });
}

export function fillPath(route: string, values: Partial<Record<string, Scalar>> = {}): string {
  return route.replace(/\{(\w+)\}/g, (_, name: string) => {
    const value = String(values[name] ?? "");
    // URLs resolve these even when they are escaped, and the call would reach another route.
    if (["", ".", ".."].includes(value)) refuse(name, `cannot be "${value}" in a URL`);
    return encodeURIComponent(value);
  });
}

export function toQuery(parameters: Record<string, unknown> = {}): string {
  const pairs = Object.entries(parameters).flatMap(([name, value]) =>
    [value ?? []]
      .flat()
      .map((item) => [
        name,
        typeof item === "string" || item instanceof Filter ? item.toString() : toJson(item),
      ]),
  );
  return new URLSearchParams(pairs).toString();
}
