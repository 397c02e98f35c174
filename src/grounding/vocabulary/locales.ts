import { LRUCache } from "lru-cache";

export type DayOrder = "dmy" | "mdy" | "ymd";

export interface Conventions {
  decimalMark: string;
  groupsWithSpaces: boolean;
  /** Undefined for a language whose regions differ, such as "en". */
  dayOrder: DayOrder | undefined;
  language?: string;
  region: string | undefined;
}

const conventions = new LRUCache<string, { known: Conventions | undefined }>({
  max: 100,
  memoMethod: (tag) => ({ known: lookUp(tag) }),
});

/** How a locale writes numbers and dates, or undefined if `Intl` does not know it. */
export function conventionsOf(locale: string | undefined): Conventions | undefined {
  return locale === undefined ? undefined : conventions.memo(locale.replaceAll("_", "-")).known;
}

function lookUp(tag: string): Conventions | undefined {
  // Otherwise `Intl` would answer with the host's own locale.
  if (Intl.NumberFormat.supportedLocalesOf(tag).length === 0) return undefined;
  const parts = new Intl.NumberFormat(tag, { numberingSystem: "latn" }).formatToParts(1234567.5);
  const mark = (type: string): string => parts.find((part) => part.type === type)?.value ?? "";
  const { language, region } = new Intl.Locale(tag);
  const format = new Intl.DateTimeFormat(tag, { timeZone: "UTC" });
  // For English in a region that it has no data on, `Intl` answers as in the United States.
  const isAbroad = language === "en" && region !== "US" && format.resolvedOptions().locale === "en";
  const order = (isAbroad ? new Intl.DateTimeFormat("en-001", { timeZone: "UTC" }) : format)
    .formatToParts(0)
    .flatMap(({ type }) => (type === "day" || type === "month" || type === "year" ? [type[0]] : []))
    .join("");
  const dayOrder =
    language === "en" && !region ? undefined : (["dmy", "mdy", "ymd"] as const).find((known) => known === order);
  return { decimalMark: mark("decimal"), groupsWithSpaces: /\s/.test(mark("group")), dayOrder, language, region };
}
