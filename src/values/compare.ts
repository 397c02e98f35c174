import { Decimal, isDecimalText } from "./decimal.ts";
import { canonicalJson, ExactNumber } from "./json.ts";
import { compareTimes, parseTime } from "./time.ts";

export function isNumeric(value: unknown): value is Decimal | number | ExactNumber {
  return value instanceof Decimal || typeof value === "number" || value instanceof ExactNumber;
}

/** Throws for anything but a number: a rule that meets one cannot judge, and must not pass. */
export function toDecimal(value: unknown): Decimal {
  if (value instanceof Decimal) return value;
  if (isNumberOrItsText(value)) return Decimal.of(String(value));
  throw new TypeError("The value is not a number.");
}

export const isNumberOrItsText = (value: unknown): boolean =>
  isNumeric(value) || (typeof value === "string" && isDecimalText(value));

/** Whether a "T" stands where it would follow a date, as in 2027-01-02T09:30Z. */
const mayBeInstant = (text: string): boolean => text.length > 10 && text[10] === "T";

/** Orders by code unit, so that no locale plays a part. */
export function compareText(left: string, right: string): number {
  if (left === right) return 0;
  return left < right ? -1 : 1;
}

/** Negative, zero or positive. Numbers compare by value, times by `compareTimes`, other text by code unit. */
export function compareValues(left: unknown, right: unknown): number {
  const areNumbers = isNumeric(left) || isNumeric(right) || (isNumberOrItsText(left) && isNumberOrItsText(right));
  if (areNumbers) return toDecimal(left).cmp(toDecimal(right));
  if (typeof left !== "string" || typeof right !== "string") throw new TypeError("The values have no order.");
  const leftTime = parseTime(left);
  const rightTime = parseTime(right);
  if (leftTime && rightTime) return compareTimes(leftTime, rightTime);
  if (leftTime || rightTime) throw new TypeError("Only one of the values is a time.");
  return compareText(left, right);
}

/** Numbers are the same by value, and instants by the moment that they name. Two other texts must match exactly. */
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
  if (typeof value !== "string") return canonicalJson(value);
  const instant = mayBeInstant(value) ? parseTime(value) : undefined;
  return instant ? `@${instant.epochMs}` : JSON.stringify(value);
}
