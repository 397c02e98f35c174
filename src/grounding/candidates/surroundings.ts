// What stands around a number's digits: its sign, its currency, its magnitude.
import { anyOf, isAt, matchAt, NARROW_SPACE, unaccented } from "../document/plain-text.ts";
import { CURRENCY_SIGNS, isCurrencySign } from "../vocabulary/currency-signs.ts";
import { MAGNITUDES } from "../vocabulary/magnitudes.ts";

export interface Surroundings {
  isNegative: boolean;
  isPercent: boolean;
  followsCurrency: boolean;
  precedesCurrency: boolean;
  /** The power of ten of a word such as "million", and that word's length with the space before it. */
  power: number;
  magnitudeLength: number;
}

const SIGN = `${anyOf(CURRENCY_SIGNS.keys())}|[a-z]{3}`;
/** Markdown's bold marks may stand between a number and its sign. */
const GAP = `(?:\\*\\*)?(?: |${NARROW_SPACE}{1,8})?(?:\\*\\*)?`;
const BEFORE = new RegExp(
  `(?<=(\\(${GAP})?((?<![\\p{L}\\d-])[-▲△])?(?:(${SIGN})\\.?${GAP})?((?<![\\d-])-(?:\\*\\*)?)?)`,
  "uy",
);
const AFTER = new RegExp(
  `(${GAP}%)?(?:${GAP}(${SIGN})(?![a-z]))?(${GAP}\\))?(-(?![^\\s|*])|${GAP}cr(?![\\p{L}\\d]))?`,
  "uy",
);
const MAGNITUDE = new RegExp(`^(?:${GAP}(${anyOf(MAGNITUDES.keys())})|([kmb]))(?![\\p{L}\\d](?<!원))`, "u");
const MAY_BE_MAGNITUDE = new RegExp(`(?: |${NARROW_SPACE}{1,8})?\\p{L}`, "uy");
const SHORT_MAGNITUDES: Readonly<Record<string, number>> = { k: 3, m: 6, b: 9 };

type Magnitude = Pick<Surroundings, "power" | "magnitudeLength">;

const NO_MAGNITUDE: Magnitude = { power: 0, magnitudeLength: 0 };

function magnitudeAt(text: string, end: number, followsCurrency: boolean): Magnitude {
  if (!isAt(MAY_BE_MAGNITUDE, text, end)) return NO_MAGNITUDE;
  const [suffix = "", word, letter = ""] = MAGNITUDE.exec(unaccented(text.slice(end, end + 24))) ?? [];
  // "5m" is metres unless a currency says otherwise.
  if (!word && !followsCurrency && letter !== "k") return NO_MAGNITUDE;
  const power = word ? MAGNITUDES.get(word) : SHORT_MAGNITUDES[letter];
  return power ? { power, magnitudeLength: suffix.length } : NO_MAGNITUDE;
}

export function surroundingsOf(text: string, start: number, end: number, hasSeparator: boolean): Surroundings {
  const [, opening, outerMinus, leadingSign, innerMinus] = matchAt(BEFORE, text, start) ?? [];
  const followsCurrency = isCurrencySign(leadingSign);
  const { power, magnitudeLength } = magnitudeAt(text, end, followsCurrency);
  const [, percent, trailingSign, closing, trailingMinus] = matchAt(AFTER, text, end + magnitudeLength) ?? [];
  const precedesCurrency = isCurrencySign(trailingSign);

  // Three letters that are no currency part a bracket or a minus sign from the number.
  const isDirect = followsCurrency || !leadingSign;
  const isHyphen = !followsCurrency && /[a-z]/.test(text.charAt(start - 2));
  const leadsWithMinus = Boolean((outerMinus && isDirect) || (innerMinus && !isHyphen));
  const isBracketed = Boolean(opening && closing && isDirect && !percent);
  // In Japan a dash closes an amount, so that nobody can add digits to it.
  const isClosingDash = leadingSign === "¥" && trailingMinus === "-";
  const endsWithMinus =
    Boolean(trailingMinus) && !isClosingDash && (hasSeparator || followsCurrency || precedesCurrency);
  return {
    isNegative: leadsWithMinus || isBracketed || endsWithMinus,
    isPercent: percent !== undefined,
    followsCurrency,
    precedesCurrency,
    power,
    magnitudeLength,
  };
}
