import { Decimal } from "../../values/decimal.ts";

const DIGITS = ["零〇", "一壹", "二贰貳两兩", "三叁參", "四肆", "五伍", "六陆陸", "七柒", "八捌", "九玖"];
const UNITS: Record<string, number> = { 十: 10, 拾: 10, 百: 100, 佰: 100, 千: 1_000, 仟: 1_000 };
const MYRIADS: Record<string, number> = { 万: 1e4, 萬: 1e4, 亿: 1e8, 億: 1e8 };
const FRACTIONS: Record<string, string> = { 角: "0.1", 毛: "0.1", 分: "0.01" };

const DIGIT = `[${DIGITS.join("")}]`;
const UNIT = `[${Object.keys({ ...UNITS, ...MYRIADS }).join("")}]`;
const FIGURE = "\\d{1,12}(?:,\\d{3}){0,3}(?:\\.\\d{1,6})?";
const CENTS = `(?:零?${DIGIT}[角毛分]){1,2}`;
/** After 元, a lone digit counts tenths. */
const AFTER_YUAN = `[元圆圓](?:${CENTS}|${DIGIT}(?!\\p{sc=Han}))?`;

/** 壹仟贰佰元整, 一千二百, 叁元伍角, 1.2万 or 3亿5000万. */
export const CHINESE_NUMBER = [
  `(?:(?:${FIGURE}|${DIGIT}{1,2})${UNIT}{1,2}|[十拾]${UNIT}?){1,12}(?:${DIGIT}{1,2}|\\d{1,4}(?![\\d.,]))?(?:${AFTER_YUAN})?`,
  `${DIGIT}${AFTER_YUAN}`,
  `\\d{1,12}元(?:\\d[角毛分]){1,2}`,
  CENTS,
].join("|");

export function readChineseNumber(text: string): Decimal {
  let [total, section] = [Decimal.ZERO, Decimal.ZERO];
  let digit: Decimal | undefined;
  // In speech, a last digit counts in the next unit down: 一万二 is 12,000.
  let impliedUnit = 1;
  const settle = (): Decimal => total.plus(section).plus(digit?.times(digit.lt(10) ? impliedUnit : 1) ?? 0);

  for (const [piece] of text.matchAll(/[\d,.]+|./g)) {
    const [unit, myriad, fraction] = [UNITS[piece], MYRIADS[piece], FRACTIONS[piece]];
    const figure = /\d/.test(piece) ? piece.replaceAll(",", "") : DIGITS.findIndex((forms) => forms.includes(piece));
    if (figure === 0) impliedUnit = 1;
    else if (figure !== -1) digit = Decimal.of(figure);
    if (figure !== -1) continue;

    if (unit) section = section.plus((digit ?? Decimal.of(1)).times(unit));
    else if (fraction) total = total.plus((digit ?? Decimal.ZERO).times(fraction));
    else if (!myriad) [total, section] = [settle(), Decimal.ZERO];
    else {
      const group = section.plus(digit ?? 0);
      total = total.lt(myriad) ? total.plus(group).times(myriad) : total.plus(group.times(myriad));
      section = Decimal.ZERO;
    }
    [digit, impliedUnit] = [undefined, (unit ?? myriad ?? (fraction ? 10 : 1)) / 10];
  }
  return settle();
}
