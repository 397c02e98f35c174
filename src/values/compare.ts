import { Decimal, isDecimalText } from "./decimal.ts";
import { canonicalJson, ExactNumber } from "./json.ts";
import { compareTimes, parseTime } from "./time.ts";

export function isNumeric(value: unknown): value is Decimal | number | ExactNumber {
  return value instanceof Decimal || typeof value === "number" || value instanceof ExactNumber;
}

/** Throws for anything but a number: a rule that meets one cannot judge, and must not pass. */
export function toDecimal(value: unknown): Decimal {
  if (value instanceof Decimal) return value;
  if (isNumeric(value) || (typeof value === "string" && isDecimalText(value))) return Decimal.of(String(value));
  throw new TypeError("The value is not a number.");
}

export const isNumberOrItsText = (value: unknown): boolean =>
  isNumeric(value) || (typeof value === "string" && isDecimalText(value));

const mayBeInstant = (text: string): boolean => text.length > 10 && text[10] === "T";

/** Negative, zero or positive. Numbers compare by value, times by `compareTimes`, other text by code unit. */
export function compareValues(left: unknown, right: unknown): number {
  if (isNumeric(left) || isNumeric(right) || (isNumberOrItsText(left) && isNumberOrItsText(right)))
    return toDecimal(left).cmp(toDecimal(right));
  if (typeof left !== "string" || typeof right !== "string") throw new TypeError("The values have no order.");
  const [leftTime, rightTime] = [parseTime(left), parseTime(right)];
  if (leftTime && rightTime) return compareTimes(leftTime, rightTime);
  if (leftTime || rightTime) throw new TypeError("Only one of the values is a time.");
  return left < right ? -1 : Number(left > right);
}

export function sameValue(left: unknown, right: unknown): boolean {
  if (left === right) return true;
  if (typeof left === "string" && typeof right === "string" && !mayBeInstant(left)) return false;
  if (typeof left === "boolean") return false;
  if (isNumeric(left) || isNumeric(right)) {
    return isNumberOrItsText(left) && isNumberOrItsText(right) && compareValues(left, right) === 0;
  }
  return identityOf(left) === identityOf(right);
}

/** A text that equal values share, for sets, joins and operation keys. Stored keys depend on it. */
export function identityOf(value: unknown): string {
  if (isNumeric(value)) return `"${toDecimal(value).toString()}"`;
  if (typeof value === "string" && !mayBeInstant(value)) return JSON.stringify(value);
  const time = typeof value === "string" ? parseTime(value) : undefined;
  return time?.offsetMinutes === undefined ? canonicalJson(value) : `@${time.epochMs}`;
}
