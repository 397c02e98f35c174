// How one invented issuer words and formats things.

import type { Language } from "../../../src/grounding/vocabulary/language.ts";
import { LANGUAGES, wordsIn } from "../../../src/grounding/vocabulary/words.ts";
import { DAY } from "../../../src/values/time.ts";
import { between, pick, type Random } from "../../lib/traffic.ts";

const HOMES: Record<string, { region: string; currency: string }> = {
  en: { region: "US", currency: "USD" },
  de: { region: "DE", currency: "EUR" },
  fr: { region: "FR", currency: "EUR" },
  es: { region: "ES", currency: "EUR" },
  pt: { region: "BR", currency: "BRL" },
  it: { region: "IT", currency: "EUR" },
  nl: { region: "NL", currency: "EUR" },
  pl: { region: "PL", currency: "PLN" },
  cs: { region: "CZ", currency: "CZK" },
  sv: { region: "SE", currency: "SEK" },
  da: { region: "DK", currency: "DKK" },
  nb: { region: "NO", currency: "NOK" },
  fi: { region: "FI", currency: "EUR" },
  et: { region: "EE", currency: "EUR" },
  hu: { region: "HU", currency: "EUR" },
  ro: { region: "RO", currency: "RON" },
  hr: { region: "HR", currency: "EUR" },
  tr: { region: "TR", currency: "TRY" },
  el: { region: "GR", currency: "EUR" },
  ru: { region: "RU", currency: "RUB" },
  uk: { region: "UA", currency: "UAH" },
  ar: { region: "AE", currency: "AED" },
  he: { region: "IL", currency: "ILS" },
  hi: { region: "IN", currency: "INR" },
  ja: { region: "JP", currency: "JPY" },
  ko: { region: "KR", currency: "KRW" },
  zh: { region: "CN", currency: "CNY" },
  id: { region: "ID", currency: "IDR" },
  th: { region: "TH", currency: "THB" },
  vi: { region: "VN", currency: "VND" },
};
const WHOLE_UNITS: Record<string, number> = { JPY: 1, KRW: 10, IDR: 100, VND: 100 };
const SYLLABLES = "ka lo mi zu re bo fen gri wox pli dun ske ya jor quel ny".split(" ");

export interface Style {
  /** A key of `LANGUAGES`. By default, English four times in ten and else any. */
  language?: string;
  /** The share of labels that are words of no known language. */
  unknown?: number;
}

export class Writer {
  readonly random: Random;
  readonly locale: string;
  readonly currency: string;
  readonly unknown: number;
  readonly #language: Language;
  readonly #invented = new Map<string, string>();
  readonly #amounts: Intl.NumberFormat;
  readonly #dates: Intl.DateTimeFormat;
  readonly #isCapitals: boolean;
  readonly #colon: string;

  constructor(random: Random, style: Style) {
    this.random = random;
    const tag = style.language ?? (this.chance(0.4) ? "en" : pick(random, Object.keys(LANGUAGES)));
    const home = HOMES[tag];
    if (!home) throw new Error(`Add the language "${tag}" to HOMES.`);
    const { region, currency } = home;
    this.locale = `${tag}-${region}`;
    this.currency = currency;
    this.unknown = style.unknown ?? pick(random, [0, 0, 0, 0, 0, 0.1, 0.1, 0.25, 1]);
    this.#language = LANGUAGES[tag] as Language;
    const places = currency in WHOLE_UNITS ? 0 : 2;
    const digits = { minimumFractionDigits: places, maximumFractionDigits: places };
    this.#amounts = amountFormat(this.locale, this.chance(0.3) ? { ...digits, style: "currency", currency } : digits);
    this.#dates = dateFormat(this.locale, pick(random, ["short", "short", "medium", "long"] as const));
    this.#isCapitals = this.chance(0.35);
    this.#colon = this.chance(0.4) ? ":" : "";
  }

  chance(probability: number): boolean {
    return this.random() < probability;
  }

  between(low: number, high: number): number {
    return between(this.random, low, high);
  }

  pick<Item>(items: readonly Item[]): Item {
    return pick(this.random, items);
  }

  shuffled<Item>(items: readonly Item[]): Item[] {
    const keyed = items.map((item) => ({ item, key: this.random() }));
    return keyed.sort((a, b) => a.key - b.key).map(({ item }) => item);
  }

  nonsense(words = 1): string {
    const word = (): string => Array.from({ length: this.between(2, 3) }, () => this.pick(SYLLABLES)).join("");
    return Array.from({ length: words }, word).join(" ");
  }

  /** A word of the issuer's language, most often one of the first that are listed. */
  word(entry: keyof Language): string {
    const credits = wordsIn(this.#language, "creditNote");
    const known = wordsIn(this.#language, entry).filter((word) => !credits.includes(word));
    if (known.length > 0 && !this.chance(this.unknown)) {
      return known[Math.floor(this.random() ** 2.5 * known.length)] as string;
    }
    if (!this.#invented.has(entry)) this.#invented.set(entry, this.nonsense());
    return this.#invented.get(entry) as string;
  }

  knows(entry: keyof Language): boolean {
    return this.#language[entry] !== undefined;
  }

  /** Words as a label, now and then with one of the issuer's own beside them. */
  label(...parts: string[]): string {
    const before = this.unknown > 0 && this.chance(0.08) ? [this.nonsense()] : [];
    const after = this.unknown > 0 && this.chance(0.04) ? [this.nonsense()] : [];
    return this.cased([...before, ...parts, ...after].filter(Boolean).join(" ")) + this.#colon;
  }

  cased(text: string): string {
    return this.#isCapitals ? text.toLocaleUpperCase(this.locale) : text.charAt(0).toUpperCase() + text.slice(1);
  }

  /** Amounts are counted in cents, or in the smallest note where prices have none. */
  value(cents: number): string {
    return String(this.currency in WHOLE_UNITS ? cents * (WHOLE_UNITS[this.currency] as number) : cents / 100);
  }

  money(cents: number): string {
    return this.#amounts.format(Number(this.value(cents))).replace(/\p{Cf}/gu, "");
  }

  date(day: number): string {
    return this.#dates.format(day * DAY).replace(/\p{Cf}/gu, "");
  }

  digits(count: number): string {
    return Array.from({ length: count }, (_, index) => this.between(index === 0 ? 1 : 0, 9)).join("");
  }

  id(): string {
    const series = this.pick(["", "", "", "A", "RX-", "KL", "2026-", "26/"]);
    return series + this.digits(this.chance(0.06) ? this.between(1, 2) : this.between(3, 9));
  }
}

export const isoDate = (day: number): string => new Date(day * DAY).toISOString().slice(0, 10);

const formats = new Map<string, unknown>();

function cached<Format>(key: unknown[], create: () => Format): Format {
  const name = JSON.stringify(key);
  if (!formats.has(name)) formats.set(name, create());
  return formats.get(name) as Format;
}

const amountFormat = (locale: string, options: Intl.NumberFormatOptions): Intl.NumberFormat =>
  cached([locale, options], () => new Intl.NumberFormat(locale, options));

const dateFormat = (locale: string, dateStyle: "short" | "medium" | "long"): Intl.DateTimeFormat =>
  cached(
    [locale, dateStyle],
    () => new Intl.DateTimeFormat(locale, { dateStyle, timeZone: "UTC", calendar: "gregory" }),
  );
