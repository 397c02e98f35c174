import type { SourceText } from "../../engine/request/source-text.ts";
import { Decimal } from "../../values/decimal.ts";
import { isPrintedMisread } from "../candidates/misread.ts";
import { negated, numberIndex } from "../candidates/number-index.ts";
import type { NumberToken } from "../candidates/numbers.ts";
import { standsWithUnit } from "../candidates/units.ts";
import { plainText } from "../document/document.ts";
import { isWellRead } from "../document/legibility.ts";
import { isAt } from "../document/plain-text.ts";
import { firstInside, type Span } from "../document/span.ts";
import { absent, contradicted, DAMAGED, doubtful, type Grounding, type Objection, POORLY_READ } from "../grounding.ts";
import { findAmong } from "./search.ts";

export interface NumberSearch {
  within: Span[] | undefined;
  currency?: string;
  /** The unit that must stand with it. */
  unit?: string;
}

const AFTER_BOUND = /(?<=(?:(?<![-=])>|[<≤≥])=? ?)/y;
const SPOKEN_SCALE = / ?(?:cents?|pence|¢|grand(?! ?total))(?!\p{L})/uy;

export const spellingsOf = (value: string): string[] => [value, Decimal.of(value).toString(2)];

export function otherSign(value: string, span: Span): Objection {
  const printed = value.startsWith("-") ? "positive" : "negative, or as a credit";
  return contradicted(`The source gives this amount with the other sign: as ${printed}.`, span);
}

/** For a number that is printed, but not with the unit that it needs. */
function otherUnit(plain: string, span: Span): Objection {
  const { start, end } = span;
  const word = /^ ?[\p{L}%°][\p{L}/]*/u.exec(plain.slice(end, end + 20))?.[0];
  if (!word) return doubtful("The number is in the source, but no unit stands with it.", span);
  return contradicted("The source gives this number with another unit.", { start, end: end + word.length });
}

/** Finds a number by value, whatever its label. `value` is canonical decimal text. */
export function findNumber(source: SourceText, value: string, { within, currency, unit }: NumberSearch): Grounding {
  const index = source.read(numberIndex);
  const plain = source.read(plainText);
  const search = (wanted: string, fits: (token: NumberToken) => boolean = () => true): Grounding | undefined =>
    findAmong(index.candidates(wanted), within, wanted, (token) =>
      fits(token) ? { values: index.readings(token, currency), isDamaged: token.guesses !== undefined } : undefined,
    );
  const grounding = search(value, (token) => unit === undefined || standsWithUnit(plain, token, unit));
  const isBound =
    unit !== undefined && grounding?.verdict === "found" && isAt(AFTER_BOUND, plain, grounding.span.start);
  if (isBound) return doubtful("The source gives this number as a bound, not as a value.", grounding.span);
  const isScaled =
    unit === undefined && grounding?.verdict === "found" && isAt(SPOKEN_SCALE, plain, grounding.span.end);
  if (isScaled) return doubtful("A word after this number may change its size.", grounding.span);
  if (grounding) return grounding;

  const withoutUnit = unit === undefined ? undefined : search(value);
  if (withoutUnit?.verdict === "found") return otherUnit(plain, withoutUnit.span);
  const opposite = search(negated(value));
  if (opposite?.verdict === "found") return { ...otherSign(value, opposite.span), verdict: "absent" };
  const isElsewhere = within !== undefined && index.candidates(value).length > 0;
  if (!isElsewhere && isPrintedMisread(source, spellingsOf(value))) return doubtful(DAMAGED);
  if (!isElsewhere && !source.read(isWellRead)) return doubtful(POORLY_READ);
  return absent("value", within, within && firstInside(index.tokens, within));
}
