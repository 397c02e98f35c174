import type { SourceText } from "../../engine/request/source-text.ts";
import { documentOf } from "../document/document.ts";
import { isAt } from "../document/plain-text.ts";
import { holding } from "../document/span.ts";
import type { Candidate } from "./candidate.ts";
import { lostCents } from "./damage.ts";
import { datesOf } from "./dates.ts";
import { numberIndex, placesOf } from "./number-index.ts";
import type { NumberToken } from "./numbers.ts";

export interface Amount extends Candidate {
  /** Written unlike the document's other amounts, so it may be a count, a rate or a time. */
  isOdd: boolean;
  hasCurrency: boolean;
  hasCents: boolean;
}

const ENDS_CLAUSE = /[ \t|*]{0,200}(?:$|[\r\n\f;，。])|[.,](?:\s|$)/y;
const ENDS_CELL = / {2}| ?[\t|]/y;
const MAX_BARE_DIGITS = 9;
const MIN_CONFIDENCE = 0.5;

/** The numbers that may be sums of money, in order. */
export function amountsOf(source: SourceText, currency: string | undefined): Amount[] {
  const document = source.read(documentOf);
  const { plain } = document;
  const index = source.read(numberIndex);
  const numbers = index.tokens.filter(({ isPercent }) => !isPercent);
  const formatted = numbers.filter(({ looksLikeMoney }) => looksLikeMoney);
  const endsInCents = ({ start, end }: NumberToken): boolean => end - start > 2 && ".,".includes(plain.charAt(end - 3));
  const withCents = formatted.filter(endsInCents).length;
  const currencyHasCents = placesOf(currency) === 2;
  const printsCents = withCents > formatted.length / 3 || (withCents > 0 && currencyHasCents);

  /** A bare whole number is a count or a code, unless it ends its line, or its cell where amounts have no cents. */
  function mayBeMoney({ looksLikeMoney, start, end }: NumberToken): boolean {
    if (looksLikeMoney) return true;
    const isPlaced = isAt(ENDS_CLAUSE, plain, end) || (!printsCents && end - start > 2 && isAt(ENDS_CELL, plain, end));
    if (!isPlaced || end - start > MAX_BARE_DIGITS) return false;
    const isYear = /^(?:19|20)\d\d$/.test(plain.slice(start, end)) && holding(source.read(datesOf), start);
    return !isYear;
  }

  function isOdd(token: NumberToken): boolean {
    const { shows, guesses, hasCurrency, hasMagnitude, looksLikeMoney, value } = token;
    if (/^-?\d{10}/.test(value) && !shows) return true;
    if (shows || endsInCents(token) || guesses || hasCurrency || hasMagnitude) return false;
    if (printsCents) return true;
    return formatted.length > 0 && !looksLikeMoney && !/^-?[1-9]\d{2,6}$/.test(value);
  }

  function mayHaveLostCents({ shows, guesses, end }: NumberToken): boolean {
    if (shows || guesses) return false;
    return printsCents || (currencyHasCents && /[.,]/.test(plain.charAt(end - 2)));
  }

  function toAmount(token: NumberToken): Amount {
    const { start, end, hasCurrency } = token;
    const lost = mayHaveLostCents(token) ? lostCents(plain, start, end) : undefined;
    if (lost) {
      return {
        start: lost.start,
        end,
        values: lost.guesses,
        isDamaged: true,
        isOdd: false,
        hasCurrency,
        hasCents: printsCents,
      };
    }
    const isUnsure = document.hasBoxes && document.confidenceOf(token) < MIN_CONFIDENCE;
    return {
      start,
      end,
      values: index.readings(token, currency),
      isDamaged: token.guesses !== undefined || isUnsure,
      isOdd: isOdd(token),
      hasCurrency,
      hasCents: endsInCents(token),
    };
  }

  return numbers.filter(mayBeMoney).map(toAmount);
}

/** The percentages that the document prints. */
export const ratesOf = (source: SourceText): number[] =>
  source
    .read(numberIndex)
    .tokens.flatMap(({ isPercent, value, ifDecimal }) => (isPercent ? Math.abs(Number(ifDecimal ?? value)) : []));
