import { SourceText } from "../engine/request/source-text.ts";
import { currenciesOf } from "../grounding/candidates/currencies.ts";
import { datesIn, numberIn } from "../grounding/typed.ts";
import { conventionsOf } from "../grounding/vocabulary/locales.ts";
import type { Shape } from "../schema/shape.ts";
import { parseJsonOrThrow } from "../values/parse-json.ts";
import { Misuse } from "./misuse.ts";

const BOOLEANS = new Map([
  ..."true yes y 1 x wahr ja vrai oui verdadero sí si".split(" ").map((word) => [word, true] as const),
  ..."false no n 0 falsch nein faux non falso".split(" ").map((word) => [word, false] as const),
]);
const SCIENTIFIC = /^-?\d(?:[.,]\d+)?e[+-]\d+$/i;

/** The file leaves open what the cell's value was. */
export class AmbiguousCell extends Misuse {}

/** What settles how a cell such as "1,234" or "03/04/2027" is read. */
export interface CellFormat {
  locale: string | undefined;
  /** As the locale or the file's other numbers show it. */
  decimalMark: string | undefined;
  /** What the row's `currency` column says. */
  currency?: string;
}

function toNumber(cell: string, shape: Shape, { decimalMark, locale, currency }: CellFormat): unknown {
  const token = numberIn(cell);
  if (!token) throw new Misuse("is not a number");
  if (currency && currenciesOf(new SourceText(cell, locale)).some(({ codes }) => !codes.includes(currency))) {
    throw new Misuse(`is not in ${currency}, which is the row's currency`);
  }
  if (token.ifDecimal && !decimalMark) {
    throw new AmbiguousCell(
      `could be ${token.value} or ${token.ifDecimal}. Say which with --locale, such as en-US or de-DE`,
    );
  }
  const digits = token.ifDecimal && token.mark === decimalMark ? token.ifDecimal : token.value;
  return shape.isDecimal ? digits : parseJsonOrThrow(digits);
}

function toDate(cell: string, { locale }: CellFormat): string {
  const [date, otherReading] = datesIn(cell, locale);
  if (!date) throw new Misuse("is not a date. Write it as YYYY-MM-DD");
  if (otherReading) {
    throw new AmbiguousCell(`could be ${date} or ${otherReading}. Say which with --locale, such as en-US or en-GB`);
  }
  const order = conventionsOf(locale)?.dayOrder;
  const [first, second] = /^(\d\d?)\D(\d\d?)\D/.exec(cell)?.slice(1).map(Number) ?? [];
  // A lone cell can only be read against the locale if it is a mistake.
  if ((order === "dmy" && Number(second) > 12) || (order === "mdy" && Number(first) > 12)) {
    throw new AmbiguousCell(`is not a date in ${locale}`);
  }
  return date;
}

function toJson(cell: string): unknown {
  try {
    return parseJsonOrThrow(cell);
  } catch {
    throw new Misuse("is not JSON");
  }
}

function toItems(cell: string, itemShape: Shape, format: CellFormat): unknown[] {
  // A comma may be part of a number.
  const separator = itemShape.isNumeric ? /[;|\r\n]/ : /[;|,\r\n]/;
  const items = cell.split(separator).map((item) => item.trim());
  return items.filter(Boolean).map((item) => readCell(item, itemShape, format));
}

function toBoolean(cell: string): boolean {
  const truth = BOOLEANS.get(cell.toLowerCase());
  if (truth === undefined) throw new Misuse("is neither true nor false");
  return truth;
}

/** A cell as the type that its field has. Throws a `Misuse` whose message continues the sentence "The value ...". */
export function readCell(cell: string, shape: Shape, format: CellFormat): unknown {
  if (cell === "") return shape.admits("array") ? [] : null;
  if (SCIENTIFIC.test(cell)) {
    throw new AmbiguousCell(
      "is in scientific notation, so the spreadsheet may have dropped digits. Format the column as text",
    );
  }
  if (shape.admits("object") || (shape.admits("array") && cell.startsWith("["))) return toJson(cell);
  if (shape.admits("array")) return toItems(cell, shape.child(0), format);
  if (shape.isNumeric) return toNumber(cell, shape, format);
  if (shape.keyword("format") === "date") return toDate(cell, format);
  if (shape.admits("boolean")) return toBoolean(cell);
  return shape.choices?.find((choice) => String(choice).toLowerCase() === cell.toLowerCase()) ?? cell;
}
