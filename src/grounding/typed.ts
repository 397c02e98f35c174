import { SourceText } from "../engine/request/source-text.ts";
import { datesOf } from "./candidates/dates.ts";
import { type NumberToken, scanNumbers } from "./candidates/numbers.ts";
import { toPlain } from "./document/plain-text.ts";
import { isCurrencySign } from "./vocabulary/currency-signs.ts";

// One value, as a person types it into a field or a spreadsheet's cell.

const GROUPED_BY_SPACES = { decimalMark: ".", groupsWithSpaces: true, dayOrder: undefined, region: undefined };

/** The cell's one number, if it holds nothing else but a currency. */
export function numberIn(cell: string): NumberToken | undefined {
  const plain = toPlain(cell);
  const [token, other] = scanNumbers(plain, GROUPED_BY_SPACES);
  if (!token || other || token.guesses) return undefined;
  const words = `${plain.slice(0, token.start)} ${plain.slice(token.end)}`.split(/[\s()+.-]+/).filter(Boolean);
  return words.every(isCurrencySign) ? token : undefined;
}

/** The days that the cell's one date may mean. */
export function datesIn(cell: string, locale?: string): string[] {
  const [token, other] = datesOf(new SourceText(cell, locale));
  return !token || other || token.isDamaged ? [] : token.values;
}
