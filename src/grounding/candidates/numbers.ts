import { checkSourceLimit } from "../../engine/request/source-text.ts";
import { Decimal } from "../../values/decimal.ts";
import { LIMITS } from "../../values/limits.ts";
import { isAt, matchAt, NARROW_SPACE } from "../document/plain-text.ts";
import type { Span } from "../document/span.ts";
import type { Conventions } from "../vocabulary/locales.ts";
import { CHINESE_NUMBER, readChineseNumber } from "./chinese-numerals.ts";
import { DAMAGED_NUMBER, mend, spellingsOf } from "./damage.ts";
import { type Digits, readDigits } from "./digits.ts";
import { surroundingsOf } from "./surroundings.ts";

export interface NumberToken extends Span, Digits {
  isPercent: boolean;
  /** It says its own scale, as in "1.2 million". */
  hasMagnitude: boolean;
  hasCurrency: boolean;
  /** Written with a separator, a currency or a magnitude, as amounts are and counts and codes are not. */
  looksLikeMoney: boolean;
  /** The value of "2 100.00" if the space separates two numbers after all. */
  ifSplit?: string;
}

const EUROS_AND_CENTS = `(?:[1-9]\\d{0,2}(?:[. ${NARROW_SPACE}]\\d{3}){1,5}|\\d{1,15})€\\d\\d(?![.,]?\\d)`;
const SPACED = `[1-9]\\d{0,2}(?:(?: |${NARROW_SPACE}{1,8})\\d{3}){1,10}(?:[.,]\\d+)?(?![.,]?\\d)`;
const WITHOUT_ZERO = "\\.(?<![\\p{L}\\d.)]\\.)\\d+(?![.,]?\\d)|,(?<=(?:^|[\\s$€£-]),)\\d\\d(?![.,]?\\d)";
const numberPattern = (chinese: string): RegExp =>
  new RegExp(
    `(${chinese})|(${EUROS_AND_CENTS})|(${DAMAGED_NUMBER})|(${SPACED})|\\d+(?:[.,']\\d+)*|${WITHOUT_ZERO}`,
    "gu",
  );
const WITH_CHINESE = numberPattern(CHINESE_NUMBER);
/** Twice as fast, for text that has no Han characters. */
const WITHOUT_CHINESE = numberPattern("〇");

const AFTER_JOINT = /(?<=\d[/:-])/y;
const BEFORE_JOINT = /[/:-]\d/y;
const AFTER_LETTERS = /(?<=[a-z][-/_]?)/y;
const BEFORE_CODE = /[a-z]{1,20}\d/y;
const RANGE =
  /(?<![\w/:.,-])([1-9]\d{0,8}|\d{1,9}[.,]\d{1,6})-((?:[1-9]\d{0,8}|\d{1,9}[.,]\d{1,6}))( ?(?![\d/:-])[\p{L}%€°])?(?![/:.,-]?\d)/gu;

const rises = (low: string, high: string): boolean =>
  Number(readDigits(low)?.value) < Number(readDigits(high)?.value) && high.length <= low.length + 2;

/** "400-600 mg" is two numbers, where "555-1234" is a code. */
function isInRange(text: string, start: number, end: number): boolean {
  if (text[start - 1] !== "-" && text[end] !== "-") return false;
  const from = Math.max(0, start - 20);
  const ranges = [...text.slice(from, end + 24).matchAll(RANGE)];
  return ranges.some(({ 0: range, 1: low = "", 2: high = "", 3: unit, index }) => {
    const rangeStart = from + index;
    const holdsNumber = rangeStart <= start && end <= rangeStart + range.length;
    const isMeasure = unit !== undefined || /[.,]/.test(range) || /[$€£]/.test(text.charAt(rangeStart - 1));
    return holdsNumber && isMeasure && rises(low, high);
  });
}

/** Reads the digits at a span together with what stands around them. Undefined for part of a date, a time or a code. */
function tokenAt(text: string, start: number, end: number, digits: Digits | undefined): NumberToken | undefined {
  if (!digits) return undefined;
  const isJoined = isAt(AFTER_JOINT, text, start) || isAt(BEFORE_JOINT, text, end);
  if (isJoined && !isInRange(text, start, end)) return undefined;
  const raw = text.slice(start, end);
  const hasSeparator = /\D/.test(raw);
  if (!hasSeparator && isAt(BEFORE_CODE, text, end)) return undefined;
  const around = surroundingsOf(text, start, end, hasSeparator);
  if (!hasSeparator && !around.followsCurrency && isAt(AFTER_LETTERS, text, start)) return undefined;

  const adjust = (value: string): string => {
    const scaled = around.power > 0 ? Decimal.of(value).times(`1e${around.power}`).toString() : value;
    return around.isNegative && scaled !== "0" ? `-${scaled}` : scaled;
  };
  const hasCurrency = around.followsCurrency || around.precedesCurrency || /[元圆圓角分]/.test(raw);
  const hasDashForCents = text[end + 1] === "-" && /[.,]/.test(text.charAt(end));
  return {
    start,
    end: end + around.magnitudeLength,
    value: adjust(digits.value),
    ifDecimal: digits.ifDecimal && adjust(digits.ifDecimal),
    ifWhole: digits.ifWhole && adjust(digits.ifWhole),
    ifSplit: undefined,
    guesses: digits.guesses?.map(adjust),
    mark: digits.mark,
    shows: digits.shows,
    isPercent: around.isPercent,
    hasMagnitude: around.power > 0,
    hasCurrency,
    looksLikeMoney: hasSeparator || hasCurrency || hasDashForCents || around.power > 0,
  };
}

function damagedDigits(raw: string): Digits | undefined {
  const [first, ...others] = spellingsOf(raw).flatMap((spelling) => readDigits(spelling) ?? []);
  return first && { ...first, guesses: [...new Set([first, ...others].map(({ value }) => value))] };
}

/** Every number in a plain text, in order. */
export function scanNumbers(text: string, conventions: Conventions | undefined): NumberToken[] {
  const tokens: NumberToken[] = [];
  const add = (token: NumberToken | undefined): void => {
    if (token) tokens.push(token);
    checkSourceLimit(tokens.length, "numbers");
  };
  // Whether the text groups thousands with a mark, and so not with spaces.
  let groupsWithMark: boolean | undefined;
  // In prose, "10, 20" is a list.
  const mayBeBill = /\d[.,]\d\d(?![.,]?\d)|[$€£]/.test(text);
  const pattern = /[\u3007\u4e00-\u9fff]/.test(text) ? WITH_CHINESE : WITHOUT_CHINESE;
  let end = 0;
  for (let match = matchAt(pattern, text, 0); match; match = matchAt(pattern, text, end)) {
    const { 0: raw, 1: chinese, 2: euros, 3: damaged, 4: spaced, index: start } = match;
    end = start + raw.length;
    if (raw.length > LIMITS.numberDigits) continue;
    if (chinese) add(tokenAt(text, start, end, { value: readChineseNumber(raw).toString() }));
    else if (euros) add(tokenAt(text, start, end, readDigits(raw.replace("€", ","))));
    else if (damaged) add(tokenAt(text, start, end, damagedDigits(raw)));
    else if (spaced) {
      groupsWithMark ??= /\d[.,']\d{3}[.,]\d/.test(text);
      for (const token of spacedTokens(text, start, raw, conventions, groupsWithMark)) add(token);
    } else {
      const mended = mayBeBill ? mend(text, start, end) : undefined;
      const [value] = mended?.guesses ?? [];
      if (mended && value) end = mended.end;
      add(tokenAt(text, start, end, value ? { value, guesses: mended?.guesses } : readDigits(raw)));
    }
  }
  return tokens;
}

/** "3 545,00" is three at 545 if their product is the next amount of the line. */
function isCountAndPrice([count, price, more]: (NumberToken | undefined)[], rest: string): boolean {
  const next = /^[^\d\r\n]{1,8}(\d{1,3}(?:\s?\d{3})*[.,]\d\d)(?!\d)/.exec(rest)?.[1];
  const amount = next && readDigits(next.replace(/\s/g, ""))?.value;
  if (!count || !price || more || !amount) return false;
  return Decimal.of(count.value).times(price.value).eq(amount);
}

/** "1 234,50" is one number, but "2 100.00 200.00" is a quantity and two prices. */
function spacedTokens(
  text: string,
  start: number,
  raw: string,
  conventions: Conventions | undefined,
  groupsWithMark: boolean,
): (NumberToken | undefined)[] {
  const end = start + raw.length;
  const whole = tokenAt(text, start, end, readDigits(raw.replace(/\s+/g, " ")));
  if (!raw.includes(" ")) return [whole];
  const parts = [...raw.matchAll(/[^ ]+/g)].map(({ 0: part, index }) =>
    tokenAt(text, start + index, start + index + part.length, readDigits(part)),
  );
  if (!whole) return parts;
  if (conventions?.groupsWithSpaces) return isCountAndPrice(parts, text.slice(end, end + 40)) ? parts : [whole];
  const hasNeighbour = /\d $/.test(text.slice(Math.max(0, start - 2), start)) || /^ \d/.test(text.slice(end, end + 2));
  if (groupsWithMark || hasNeighbour || /[.,]\d{3}$/.test(raw)) return parts;
  const isPlainlyOne =
    !conventions || raw.includes(",") || parts.length > 2 || / 0/.test(raw) || parts[0]?.hasCurrency === true;
  return [isPlainlyOne ? whole : { ...whole, ifSplit: parts.at(-1)?.value }];
}
