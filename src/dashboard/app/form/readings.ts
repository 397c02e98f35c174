import { datesIn, numberIn } from "../../../grounding/typed.ts";
import type { Shape } from "../../../schema/shape.ts";
import { isDecimalText } from "../../../values/decimal.ts";

/** Stands between the readings of a value that was picked and has several. */
export const OR = " or ";

/** "1.125" could be a thousand and more, and "1.1250" cannot. */
export const unmistakable = (value: string): string => value.replace(/^-?[1-9]\d{0,2}\.\d{3}$/, "$&0");

function numbersIn(text: string, shape: Shape): string[] {
  const token = numberIn(text);
  // Three places are odd only in money.
  if (token?.ifDecimal && (shape.keyword("format") === "money" || !isDecimalText(text)))
    return [token.value, unmistakable(token.ifDecimal)];
  return token && !isDecimalText(text) ? [token.value] : [text];
}

/** What the text in a field may mean. Text that cannot be read stands for itself, and the rules will object. */
export function readingsOf(text: string, shape: Shape): string[] {
  const isDate = shape.keyword("format") === "date";
  if (!isDate && !shape.isNumeric) return [text];
  const parts = text.trim().split(OR);
  const readings = parts.flatMap((part) => (isDate ? datesIn(part) : numbersIn(part, shape)));
  return readings.length > 0 ? readings : [text];
}
