import { type NumberToken, scanNumbers } from "../candidates/numbers.ts";
import type { Span } from "../document/span.ts";
import { isCurrencySign } from "../vocabulary/currency-signs.ts";
import type { Conventions } from "../vocabulary/locales.ts";
import { MAGNITUDES } from "../vocabulary/magnitudes.ts";
import { statedScale } from "./scale.ts";
import type { Cell, Table } from "./table.ts";

export interface CellFigure extends Span {
  values: string[];
  /** Its own scale or its row's, where that is not the table's. */
  scale?: number;
}

/** Undefined for a cell that holds anything but one figure. */
export type CellReader = (cell: Cell) => CellFigure | undefined;

const MAX_CELL_LENGTH = 200;
const DASH_FOR_ZERO = /^[$€£ ]*-+$/;
/** In brackets, or with a minus sign before or after it. */
const NEGATIVE = /^[^\d]*\([^\d]*[\d.,' ]+\)\s*$|^[^\d]*-|\d ?-$/;
const ENDS_IN_FOOTNOTE = /\(\d\)$/;

/** Whether it has digits, and no words but a currency or a magnitude. */
function mayBeFigure(text: string): boolean {
  if (text.length > MAX_CELL_LENGTH || !/\d/.test(text)) return false;
  const words = text.match(/\p{L}{2,}|\p{L}(?=\d)/gu) ?? [];
  return words.every((word) => isCurrencySign(word) || MAGNITUDES.has(word)) && statedScale(text) === undefined;
}

function numberIn(text: string, conventions: Conventions | undefined): NumberToken | undefined {
  // A closing bracket often has a column to itself, and bold marks are not part of the number.
  const closed = text.includes("(") && !text.includes(")") ? `${text})` : text;
  const bare = closed.replace(/[*_]/g, " ");
  const [token, second] = scanNumbers(bare, conventions && { ...conventions, groupsWithSpaces: true });
  if (!token || token.isPercent || token.guesses) return undefined;
  if (second && !ENDS_IN_FOOTNOTE.test(text)) return undefined;
  const lacksItsSign = NEGATIVE.test(bare) && !token.value.startsWith("-") && token.value !== "0";
  if (!lacksItsSign) return token;
  return { ...token, value: `-${token.value}`, ifDecimal: token.ifDecimal && `-${token.ifDecimal}` };
}

function valuesOf({ value, ifDecimal, mark }: NumberToken, decimalMark: string | undefined): string[] {
  if (!ifDecimal) return [value];
  if (decimalMark === undefined && mark === ".") return [value, ifDecimal];
  return mark === decimalMark ? [ifDecimal] : [value];
}

/** Reads figures with the decimal mark that all the tables' numbers show, or else with the locale's. */
export function cellReader(tables: Table[], conventions: Conventions | undefined): CellReader {
  const tokens = new Map<string, NumberToken | undefined>();
  for (const { text } of tables.flatMap(({ rows }) => rows.flat())) {
    if (!tokens.has(text) && mayBeFigure(text)) tokens.set(text, numberIn(text, conventions));
  }
  const shown = new Set([...tokens.values()].flatMap((token) => token?.shows ?? []));
  const decimalMark = shown.size === 1 ? [...shown][0] : conventions?.decimalMark;

  return ({ text, start, end }) => {
    if (DASH_FOR_ZERO.test(text)) return { start, end, values: ["0"] };
    const token = tokens.get(text);
    if (!token) return undefined;
    const values = valuesOf(token, decimalMark);
    return { start: start + token.start, end: start + token.end, values, scale: token.hasMagnitude ? 0 : undefined };
  };
}
