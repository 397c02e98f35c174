import { Decimal } from "../../values/decimal.ts";

const ZEROS = "零〇";
const DIGITS = [ZEROS, "一壹", "二贰貳两兩", "三叁參", "四肆", "五伍", "六陆陸", "七柒", "八捌", "九玖"];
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

/** The value of a Chinese digit, or of a run of Arabic ones. */
function figureOf(piece: string): Decimal | undefined {
  if (/\d/.test(piece)) return Decimal.of(piece.replaceAll(",", ""));
  const digit = DIGITS.findIndex((forms) => forms.includes(piece));
  return digit === -1 ? undefined : Decimal.of(digit);
}

export function readChineseNumber(text: string): Decimal {
  let total = Decimal.ZERO;
  // What has been read since the last myriad, and a figure that still waits for its unit.
  let section = Decimal.ZERO;
  let pending: Decimal | undefined;
  // In speech, a last digit counts in the next unit down: 一万二 is 12,000.
  let impliedUnit = 1;
  const sumSoFar = (): Decimal => total.plus(section).plus(pending?.times(pending.lt(10) ? impliedUnit : 1) ?? 0);

  for (const [piece] of text.matchAll(/[\d,.]+|./g)) {
    if (ZEROS.includes(piece)) {
      impliedUnit = 1;
      continue;
    }
    const figure = figureOf(piece);
    if (figure) {
      pending = figure;
      continue;
    }

    const unit = UNITS[piece];
    const myriad = MYRIADS[piece];
    const fraction = FRACTIONS[piece];
    if (unit) {
      section = section.plus((pending ?? Decimal.of(1)).times(unit));
      impliedUnit = unit / 10;
    } else if (myriad) {
      const group = section.plus(pending ?? 0);
      total = total.lt(myriad) ? total.plus(group).times(myriad) : total.plus(group.times(myriad));
      section = Decimal.ZERO;
      impliedUnit = myriad / 10;
    } else if (fraction) {
      total = total.plus((pending ?? Decimal.ZERO).times(fraction));
      impliedUnit = 1;
    } else {
      // 元 ends the whole part.
      total = sumSoFar();
      section = Decimal.ZERO;
      impliedUnit = 0.1;
    }
    pending = undefined;
  }
  return sumSoFar();
}
