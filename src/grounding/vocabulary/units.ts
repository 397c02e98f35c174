import { unaccented } from "../document/plain-text.ts";
import { DAYS } from "./cldr.ts";

/** Each unit's symbol and then its other names. A plural in "s" needs no entry. */
const NAMES = [
  "mcg μg ug microgram",
  "mg milligram milligramm milligramme мг",
  "g gram gramm gramme gr г",
  "kg kilogram kilogramm kilogramme kilo кг",
  "t tonne",
  "oz ounce",
  "lb pound",
  "ml milliliter millilitre мл",
  "l liter litre ltr л",
  "mm millimeter millimetre мм",
  "cm centimeter centimetre см",
  "m meter metre м",
  "km kilometer kilometre км",
  "in inch inches",
  "ft foot feet",
  "yd yard",
  "mi mile",
  "ms millisecond",
  "s sec second",
  "min minute",
  "h hr hour std stunde stunden heure hora",
  `d day tag tagen jour dia ${DAYS}`,
  "wk week woche wochen semaine semana",
  "mo month monat monate mois mes meses",
  "yr year jahr jahre an ano",
  "% percent",
  "c °c celsius",
  "f °f fahrenheit",
  "pc piece stk stuck ea each",
  "iu unit",
];

const SYMBOLS = new Map(
  NAMES.flatMap((entry) => {
    const names = entry.split(" ");
    const [symbol = ""] = names;
    return names.map((name) => [name, symbol]);
  }),
);

/** One spelling for a unit in lower case. One that is not listed stays as it is, but for a plural. */
export function unitNamed(text: string): string {
  const name = unaccented(text);
  const singular = name.length > 2 ? name.replace(/s$/, "") : name;
  return SYMBOLS.get(name) ?? SYMBOLS.get(singular) ?? singular;
}
