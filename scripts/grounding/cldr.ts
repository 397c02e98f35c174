// Writes what grounding takes from CLDR, through this Node's Intl. As a file, it is the same in every runtime.
import { writeFileSync } from "node:fs";
import { toPlain, unaccented } from "../../src/grounding/document/plain-text.ts";
import { LANGUAGES } from "../../src/grounding/vocabulary/words.ts";

const TAGS = [...Object.keys(LANGUAGES), "ms", "sk", "sl", "ca", "bg", "de-AT", "ar-SY", "zh-Hant"];
const HOME_CURRENCIES = {
  "pl-PL": "PLN",
  "cs-CZ": "CZK",
  "hu-HU": "HUF",
  "bg-BG": "BGN",
  "tr-TR": "TRY",
  "ru-RU": "RUB",
  "uk-UA": "UAH",
  "kk-KZ": "KZT",
  "ka-GE": "GEL",
  "he-IL": "ILS",
  "ar-SA": "SAR",
  "ar-AE": "AED",
  "ar-EG": "EGP",
  "ar-KW": "KWD",
  "ar-QA": "QAR",
  "th-TH": "THB",
  "vi-VN": "VND",
  "ko-KR": "KRW",
  "hi-IN": "INR",
  "bn-BD": "BDT",
  "en-PH": "PHP",
  "en-NG": "NGN",
  "en-KE": "KES",
  "pt-BR": "BRL",
};
const GREGORIAN = { calendar: "gregory", timeZone: "UTC", numberingSystem: "latn" } as const;

const plain = (text: string): string => unaccented(toPlain(text)).replace(/^[. ]+|[. ॰׳]+$/g, "");
const partOf = (parts: { type: string; value: string }[], type: string): string =>
  plain(parts.find((part) => part.type === type)?.value ?? "");
const isWord = (text: string): boolean => /^[\p{L}\p{M}]+$/u.test(text);
const listed = (names: Iterable<string>): string => [...new Set(names)].join(" ");

/** A month's name alone, and as a date inflects it. */
function monthNames(tag: string, month: number): string {
  const time = Date.UTC(2026, month, 15);
  const names = (["long", "short"] as const).flatMap((width) => [
    plain(new Intl.DateTimeFormat(tag, { ...GREGORIAN, month: width }).format(time)),
    partOf(new Intl.DateTimeFormat(tag, { ...GREGORIAN, month: width, day: "numeric" }).formatToParts(time), "month"),
  ]);
  // Two letters are too little to go by, except where each is a syllable, as in the Hindi for May.
  const isLongEnough = (name: string): boolean => name.length >= (/\p{Script=Devanagari}/u.test(name) ? 2 : 3);
  return listed(names.filter((name) => isWord(name.replace(".", "")) && isLongEnough(name)));
}

/** Each name of an era, with what its years lack to be Gregorian ones. */
function eras(): Record<string, number> {
  const calendars = [
    ["ja", "japanese", 2000],
    ["ja", "japanese", 2026],
    ["zh-Hant", "roc", 2026],
  ] as const;
  const offsets: Record<string, number> = {};
  for (const [tag, calendar, year] of calendars) {
    for (const era of ["long", "narrow"] as const) {
      const parts = new Intl.DateTimeFormat(tag, { ...GREGORIAN, calendar, era }).formatToParts(Date.UTC(year, 6));
      offsets[partOf(parts, "era")] = year - Number(partOf(parts, "year"));
    }
  }
  return offsets;
}

function magnitudes(): Record<string, number> {
  const powers: Record<string, number> = {};
  for (const tag of TAGS) {
    const format = new Intl.NumberFormat(tag, { notation: "compact", compactDisplay: "long", numberingSystem: "latn" });
    for (let power = 3; power <= 9; power++) {
      for (const count of [1, 2, 5]) {
        const parts = format.formatToParts(count * 10 ** power);
        const word = partOf(parts, "compact");
        // A short word in Latin letters, such as the Turkish "bin", is something else in another language.
        const isDistinct = isWord(word) && !/^[a-z]{1,4}$/.test(word);
        if (isDistinct && partOf(parts, "integer") === String(count)) powers[word] ??= power;
      }
    }
  }
  return powers;
}

function currencySigns(): Record<string, string> {
  const signs: Record<string, string> = {};
  for (const [tag, currency] of Object.entries(HOME_CURRENCIES)) {
    const parts = new Intl.NumberFormat(tag, { style: "currency", currency }).formatToParts(1);
    const sign = toPlain(parts.find(({ type }) => type === "currency")?.value ?? "");
    signs[sign.trim().replace(/\.$/, "")] = currency;
  }
  for (const tag of TAGS) {
    const name = toPlain(new Intl.DisplayNames(tag, { type: "currency" }).of("EUR") ?? "");
    if (isWord(name)) signs[name] = "EUR";
  }
  return signs;
}

/** The zero of each script's digits. */
function zeros(): string {
  const systems = Intl.supportedValuesOf("numberingSystem");
  const digits = systems.map((numberingSystem) => new Intl.NumberFormat("en", { numberingSystem }).format(0));
  return digits.filter((zero) => zero.length === 1 && /\p{Nd}/u.test(zero)).join("");
}

function dayWords(): string {
  const formats = TAGS.map((tag) => new Intl.NumberFormat(tag, { style: "unit", unit: "day", unitDisplay: "long" }));
  const names = formats.flatMap((format) => [14, 21, 30].map((count) => partOf(format.formatToParts(count), "unit")));
  return listed(names.filter(isWord));
}

const months = Object.fromEntries(
  TAGS.map((tag) => [tag, Array.from({ length: 12 }, (_, month) => monthNames(tag, month)).join(",")]),
);
const tables = {
  MONTHS: months,
  ERAS: eras(),
  MAGNITUDES: magnitudes(),
  CURRENCY_SIGNS: currencySigns(),
  ZEROS: zeros(),
  DAYS: dayWords(),
};
const declarations = Object.entries(tables).map(([name, table]) => `export const ${name} = ${JSON.stringify(table)};`);
writeFileSync(
  "src/grounding/vocabulary/cldr.ts",
  `// Written by scripts/grounding/cldr.ts from Unicode CLDR ${process.versions.cldr}, under the Unicode License v3.\n\n${declarations.join("\n\n")}\n`,
);
