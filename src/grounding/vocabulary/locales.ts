import { LRUCache } from "lru-cache";

export const DAY_ORDERS = ["dmy", "mdy", "ymd"] as const;
export type DayOrder = (typeof DAY_ORDERS)[number];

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
  const dayOrder = dayOrderOf(tag, language, region);
  return { decimalMark: mark("decimal"), groupsWithSpaces: /\s/.test(mark("group")), dayOrder, language, region };
}

function dayOrderOf(tag: string, language: string, region: string | undefined): DayOrder | undefined {
  if (language === "en" && !region) return undefined;
  const own = new Intl.DateTimeFormat(tag, { timeZone: "UTC" });
  // For English in a region that it has no data on, `Intl` answers as in the United States.
  const isAbroad = language === "en" && region !== "US" && own.resolvedOptions().locale === "en";
  const format = isAbroad ? new Intl.DateTimeFormat("en-001", { timeZone: "UTC" }) : own;
  const initials = format
    .formatToParts(0)
    .flatMap(({ type }) => (type === "day" || type === "month" || type === "year" ? [type[0]] : []))
    .join("");
  return DAY_ORDERS.find((order) => order === initials);
}
