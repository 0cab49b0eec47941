import { common } from "./common";
import { locale } from "./language";

// Making a formatter costs far more than using one, and a slider redraws dozens of numbers.
const formatters = new Map<string, Intl.NumberFormat>();

function format(value: number, options: Intl.NumberFormatOptions): string {
  const key = JSON.stringify(options);
  const formatter = formatters.get(key) ?? new Intl.NumberFormat(locale, options);
  formatters.set(key, formatter);
  return formatter.format(value);
}

export const count = (value: number) => format(value, { maximumFractionDigits: 0 });
export const compact = (value: number) => format(value, { notation: "compact" });
export const decimal = (value: number, digits = 2) =>
  format(value, { minimumFractionDigits: digits, maximumFractionDigits: digits });
export const percent = (share: number) => format(share, { style: "percent", maximumFractionDigits: 1 });
export const points = (share: number) =>
  format(share * 100, { signDisplay: "exceptZero", maximumFractionDigits: 1 });
export const kilometres = (value: number) =>
  `${format(value, { maximumFractionDigits: value < 1 ? 2 : 1 })} km`;
export const hours = (value: number) => `${format(value, { maximumFractionDigits: 1 })} h`;
export const money = (value: number, currency: string) =>
  format(value, {
    style: "currency",
    currency,
    currencyDisplay: "narrowSymbol",
    minimumFractionDigits: 0,
    maximumFractionDigits: value < 1000 ? 2 : 0,
  });

export const stars = (rating: number | null | undefined, ratings: number) =>
  rating ? `★ ${decimal(rating, 1)} (${count(ratings)})` : common.unrated;

export const moment = (time: string) =>
  new Date(time).toLocaleString(locale, { dateStyle: "medium", timeStyle: "short" });

/** A date with no time is read as UTC, so it is shown in UTC too, lest it slip a day. */
export const day = (time: string) =>
  new Date(time).toLocaleDateString(locale, {
    month: "short",
    day: "numeric",
    timeZone: time.includes("T") ? undefined : "UTC",
  });

export const trade = (of: { category: string | null; subcategory?: string | null }) =>
  [of.category, of.subcategory].filter(Boolean).join(" › ");
