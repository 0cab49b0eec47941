const preferred = navigator.languages.find((tag) => /^(en|es)\b/i.test(tag)) ?? "en";

/** The first of the browser's languages that the console speaks, with its region, for numbers and dates. */
export const locale = preferred;
export const language = preferred.toLowerCase().startsWith("es") ? "es" : "en";

/** Every phrase is written in both languages at once, so neither can lack one. */
export function say(english: string, spanish: string): string {
  return language === "es" ? spanish : english;
}
