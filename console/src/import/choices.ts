import type { Parameters } from "../api/http";

/** The user's corrections to how the server reads a file. */
export interface Choices {
  /** Each corrected field's column; an empty one leaves the field out. */
  columns: Record<string, string>;
  /** For a file with no column of categories. */
  category: string;
  skipsBadRows: boolean;
}

export const noChoices: Choices = { columns: {}, category: "", skipsBadRows: false };

export function importOptions({ columns, category, skipsBadRows }: Choices): Parameters {
  return {
    map: Object.entries(columns).map(([field, column]) => `${field}=${column}`),
    set: category.trim() && !columns.category ? `category=${category.trim()}` : undefined,
    skip_bad: skipsBadRows,
  };
}
