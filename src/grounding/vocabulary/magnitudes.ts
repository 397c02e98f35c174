import * as CLDR from "./cldr.ts";

const list = (words: string): string[] => words.split(", ");

/** Words that multiply the number before them, or state a table's scale. Without accents. */
export const MAGNITUDES: ReadonlyMap<string, number> = new Map([
  ...Object.entries(CLDR.MAGNITUDES),
  // Abbreviations, and words that CLDR gives only as part of a longer one.
  ...Object.entries({
    3: "thousands, tsd, milliers, тыс, mil, miles, ribu, ribuan, rb, 千",
    5: "lakh, lakhs, 十万",
    6: "mio, mn, mln, млн, juta, jutaan, jt, 百万",
    7: "crore, crores, 千万",
    9: "billions, bn, mrd, млрд, mil millones, miles de millones, 十亿",
    12: "trillion, trillions, triliun, billionen, billon, billones, 万亿",
  }).flatMap(([power, words]) => list(words).map((word) => [word, Number(power)] as const)),
]);
