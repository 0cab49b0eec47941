import { CercaError } from "./error.js";

type Scalar = string | number | boolean | Date;
export type FilterValue = Scalar | readonly Scalar[] | Filter;
type OptionalFilter = Filter | false | null | undefined;

/** A filter whose values are quoted. Make one with {@link filter}, {@link allOf} or {@link anyOf}. */
export class Filter {
  readonly #text: string;

  constructor(text: string) {
    this.#text = text;
  }

  toString(): string {
    return this.#text;
  }

  toJSON(): string {
    return this.#text;
  }
}

function refuse(problem: string): never {
  throw new CercaError("invalid", `filter ${problem}`, { field: "filter" });
}

function writeScalar(value: unknown): string {
  if (typeof value === "string") return `"${value.replace(/["\\]/g, "\\$&")}"`;
  if (typeof value === "boolean" || Number.isFinite(value)) return String(value);
  if (value instanceof Date && !Number.isNaN(value.getTime())) return value.toISOString();
  const isPrintable = value === undefined || value === null || typeof value === "number";
  const found = isPrintable || value instanceof Date ? String(value) : `a value of type ${typeof value}`;
  return refuse(`cannot hold ${found}; give it a string, a finite number, a boolean or a valid Date`);
}

function isBlank(term: Filter): boolean {
  return term.toString().trim() === "";
}

function write(value: unknown): string {
  if (Array.isArray(value)) return `[${Array.from(value, writeScalar).join(", ")}]`;
  if (!(value instanceof Filter)) return writeScalar(value);
  if (isBlank(value)) refuse("cannot hold an empty filter; join optional terms with allOf or anyOf");
  return `(${value.toString()})`;
}

// The words of a filter as the server reads them: in double quotes, in single quotes, or bare.
const words = /"(?:\\.|[^"\\])*"?|'(?:\\.|[^'\\])*'?|[^ \t\r\n()[\],=!<>]+/gs;

/** A value's quotes protect it only where a word starts. A last mark finds a quote that is left open. */
function valuesStandAlone(parts: readonly string[]): boolean {
  const mark = "\0";
  const found = `${parts.join(mark)} ${mark}`.match(words) ?? [];
  return found.filter((word) => word === mark).length === parts.length;
}

/**
 * Writes a filter in which each placeholder is one value, a list or a group, whatever text it holds.
 * @example filter`neighborhood = ${text} AND years >= ${years} AND payments IN ${list}`
 */
export function filter(parts: TemplateStringsArray, ...values: FilterValue[]): Filter {
  if (!Array.isArray(parts.raw)) refuse("is a template tag; write filter`…`, with no parentheses");
  // JavaScript gives undefined for a part with a malformed escape.
  if (parts.some((part: unknown) => part === undefined)) refuse("has a stray backslash; write it twice");
  if (!valuesStandAlone(parts))
    refuse("has an open quote, or a placeholder in quotes or joined to a word; write name = ${value}");
  return new Filter(parts.reduce((text, part, i) => text + write(values[i - 1]) + part));
}

function join(operator: string, terms: readonly unknown[]): Filter {
  const given = terms.flatMap((term) => {
    if (term === false || term === null || term === undefined) return [];
    if (!(term instanceof Filter)) refuse("terms must be made with filter`…`, allOf or anyOf");
    return isBlank(term) ? [] : [term];
  });
  return new Filter(given.map(given.length === 1 ? String : write).join(` ${operator} `));
}

/** Joins terms with AND, skipping false, null, undefined and empty ones. With none left, everyone passes. */
export function allOf(...terms: OptionalFilter[]): Filter {
  return join("AND", terms);
}

/** Joins terms with OR, skipping false, null, undefined and empty ones. With none left, everyone passes. */
export function anyOf(...terms: OptionalFilter[]): Filter {
  return join("OR", terms);
}
