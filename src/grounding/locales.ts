import { LRUCache } from "lru-cache";
import { isCurrencyCode } from "../values/currency.ts";

const list = (words: string): string[] => words.split(/,\s*/);

/** Words that multiply the number before them, or state a table's scale. Without accents. */
export const MAGNITUDES: ReadonlyMap<string, number> = new Map(
  Object.entries({
    3: "thousand, thousands, tausend, tsd, mille, milliers, mil, miles, ribu, ribuan, rb, 千",
    4: "万, 萬",
    5: "lakh, lakhs, 十万",
    6: "million, millions, millionen, mio, mn, mln, millon, millones, juta, jutaan, jt, 百万",
    7: "crore, crores, 千万",
    8: "亿, 億",
    9: "billion, billions, bn, milliarde, milliarden, mrd, milliard, milliards, mil millones, miles de millones, miliar, milyar, bilion, 十亿",
    12: "trillion, trillions, triliun, billionen, billon, billones, 万亿",
  }).flatMap(([power, words]) => list(words).map((word) => [word, Number(power)])),
);

/** Month names and their short forms, without accents. */
export const MONTHS: ReadonlyMap<string, number> = new Map(
  [
    "january, jan, januar, janner, janvier, janv, enero, ene, januari",
    "february, feb, februar, fevrier, fevr, fev, febrero, februari, peb",
    "march, mar, marz, maerz, mrz, mars, marzo, mac, maret",
    "april, apr, avril, avr, abril, abr",
    "may, mai, mayo, mei",
    "june, jun, juni, juin, junio",
    "july, jul, juli, juillet, juil, julio, julai",
    "august, aug, aout, agosto, ago, ogos, ogo, agustus, agu, agt, ags",
    "september, sep, sept, septembre, septiembre, setiembre",
    "october, oct, oktober, okt, octobre, octubre",
    "november, nov, novembre, noviembre, nop",
    "december, dec, dezember, dez, decembre, diciembre, dic, disember, dis, desember, des",
  ].flatMap((names, index) => list(names).map((name) => [name, index + 1])),
);

/** Signs and words for currencies, beside their ISO codes, and the currencies that each can mean. */
export const CURRENCY_SIGNS: ReadonlyMap<string, string[]> = new Map(
  Object.entries({
    "$, dollar, dollars": "USD, CAD, AUD, NZD, SGD, HKD, TWD, MXN, ARS, CLP, COP, BND",
    us$: "USD",
    s$: "SGD",
    hk$: "HKD",
    "a$, au$": "AUD",
    "c$, ca$": "CAD",
    r$: "BRL",
    mx$: "MXN",
    nz$: "NZD",
    nt$: "TWD",
    "fr, sfr": "CHF",
    "€, euro, euros": "EUR",
    "£": "GBP",
    "¥": "JPY, CNY",
    "元, 圆": "CNY, TWD, HKD",
    "rmb, 人民币, yuan": "CNY",
    美元: "USD",
    欧元: "EUR",
    "円, yen, 日元": "JPY",
    "₹": "INR",
    "rs, ₨": "INR, PKR, LKR, NPR, MUR",
    kr: "SEK, NOK, DKK, ISK",
    zł: "PLN",
    kč: "CZK",
    lei: "RON, MDL",
    "s/": "PEN",
    "₺": "TRY",
    "₽, руб": "RUB",
    "₴, грн": "UAH",
    "₱": "PHP",
    "฿, baht": "THB",
    "₫": "VND",
    "₪": "ILS",
    "₦": "NGN",
    "₩": "KRW",
    "rm, ringgit": "MYR",
    "rp, rupiah": "IDR",
  }).flatMap(([signs, codes]) => list(signs).map((sign) => [sign, list(codes)])),
);

export function isCurrencySign(sign: string | undefined): boolean {
  return sign !== undefined && (CURRENCY_SIGNS.has(sign) || isCurrencyCode(sign.toUpperCase()));
}

/** ISO 4217 gives these minor units, but prices are written without them. */
export const WHOLE_UNIT_CURRENCIES: ReadonlySet<string> = new Set(list("IDR, COP, HUF, IRR, LAK, MMK, UZS"));

/** The currency of the regions in the locale table. A till there may print a bare "$" for it. */
export const HOME_CURRENCIES: Readonly<Record<string, string>> = { MY: "MYR", ID: "IDR" };

export type DayOrder = "dmy" | "mdy" | "ymd";

export interface Conventions {
  decimalMark: string;
  groupsWithSpaces: boolean;
  /** Undefined for a language whose regions differ, such as "en". */
  dayOrder: DayOrder | undefined;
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
  const order = new Intl.DateTimeFormat(tag, { timeZone: "UTC" })
    .formatToParts(0)
    .flatMap(({ type }) => (type === "day" || type === "month" || type === "year" ? [type[0]] : []))
    .join("");
  const dayOrder =
    language === "en" && !region ? undefined : (["dmy", "mdy", "ymd"] as const).find((known) => known === order);
  return { decimalMark: mark("decimal"), groupsWithSpaces: /\s/.test(mark("group")), dayOrder, region };
}
