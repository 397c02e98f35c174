import type { SourceText } from "../../engine/request/source-text.ts";
import { canonicalIdentifier } from "../../values/identifier.ts";
import { ID_CHARACTER, JOINT, LOOSE_JOINT } from "../candidates/ids.ts";
import { type Document, documentOf, plainText } from "../document/document.ts";
import { lettersOf } from "../document/letters.ts";
import { isAt, toPlain } from "../document/plain-text.ts";
import { contains, holding, type Span } from "../document/span.ts";
import { doubtful, found, type Grounding, type Objection } from "../grounding.ts";
import { negationOf } from "../text/negation.ts";
import { isWithin, streamsOf } from "../text/streams.ts";
import { wrongLabelOf } from "../text/wrong-label.ts";

const CONTINUES_BEFORE = new RegExp(`(?<=${ID_CHARACTER}(?:${JOINT})?)(?=${ID_CHARACTER})`, "vy");
const CONTINUES_AFTER = new RegExp(`(?<=${ID_CHARACTER})(?:${JOINT})?${ID_CHARACTER}`, "vy");
const MAY_CONTINUE_BEFORE = new RegExp(`(?<=\\d${LOOSE_JOINT})`, "vy");
const MAY_CONTINUE_AFTER = new RegExp(`(?<=\\d)${LOOSE_JOINT}`, "vy");
const IBAN = /\b[A-Z]{2}\d\d(?: [A-Z\d]{4}\b){2,7}(?: [A-Z\d]{1,3}\b)?(?<=\d[A-Z]{0,3})/g;
const MAX_PLACES = 1_000;

const ibansOf = (source: SourceText): Span[] =>
  Array.from(source.read(documentOf).text.matchAll(IBAN), (match) => ({
    start: match.index,
    end: match.index + match[0].length,
  }));

export const canonicalId = (text: string): string => canonicalIdentifier(toPlain(text).toUpperCase());

/** Digits go on across a space only in short groups, as in an IBAN or a SIRET. Otherwise they are the next number. */
const joinsTwoNumbers = (printed: string): boolean => /[\r\n]|[^\s]{5}(?<=\d)\s+\d|\d\s+\d\S{5}/.test(printed);

/** The span with as many marks before and after it as the id has, as in "#17" or "A+". */
function withMarks({ plain }: Document, { start, end }: Span, id: string): Span {
  const leading = /^[^\p{L}\d]*/u.exec(id)?.[0].length ?? 0;
  const trailing = /[^\p{L}\p{M}\d]*$/u.exec(id.slice(-20))?.[0].length ?? 0;
  const gap = leading > 0 && plain[start - 1] === " " ? 1 : 0;
  const marks = /^\p{M}*/u.exec(plain.slice(end, end + 4))?.[0].length ?? 0;
  return { start: Math.max(0, start - leading - gap), end: end + marks + trailing };
}

/** Each place where the id's letters stand as whole words. */
function* spansOf(source: SourceText, id: string, within: Span[] | undefined): Generator<Span> {
  const document = source.read(documentOf);
  const wanted = lettersOf(id).text;
  for (const stream of streamsOf(source, within)) {
    const { offsets, begins } = stream.letters;
    let tried = 0;
    for (const place of stream.placesOf(wanted)) {
      if (!begins[place] || begins[place + wanted.length] === false) continue;
      tried++;
      if (tried > MAX_PLACES) break;
      const letters = { start: offsets[place] as number, end: (offsets[place + wanted.length - 1] as number) + 1 };
      yield withMarks(document, letters, id);
    }
  }
}

function isWholeId(source: SourceText, id: string, span: Span): boolean {
  const plain = source.read(plainText);
  const printed = plain.slice(span.start, span.end);
  if (canonicalId(printed) !== id || joinsTwoNumbers(printed)) return false;
  if (isAt(CONTINUES_BEFORE, plain, span.start) || isAt(CONTINUES_AFTER, plain, span.end)) return false;
  const iban = holding(source.read(ibansOf), span.start);
  return !iban || contains(span, iban);
}

function doubtOf(
  source: SourceText,
  id: string,
  span: Span,
  not: readonly string[] | undefined,
): Objection | undefined {
  const document = source.read(documentOf);
  const negation = /\d/.test(id) ? undefined : negationOf(document, span);
  if (negation) return doubtful("The source negates it.", negation);
  const label = not && wrongLabelOf(source, span, not);
  if (label) return doubtful("The id stands with another label.", label);
  const { plain } = document;
  const mayBePart = isAt(MAY_CONTINUE_BEFORE, plain, span.start) || isAt(MAY_CONTINUE_AFTER, plain, span.end);
  return mayBePart ? doubtful("The id may be only part of a longer one.", span) : undefined;
}

/** Where the id stands as a whole, whatever its case and spacing: INV-104 is not in INV-1042. */
export function findWholeId(
  source: SourceText,
  text: string,
  within: Span[] | undefined,
  not?: readonly string[],
): Grounding | undefined {
  const id = canonicalId(text);
  let firstDoubt: Objection | undefined;
  for (const span of spansOf(source, id, within)) {
    if (!isWithin(span, within) || !isWholeId(source, id, span)) continue;
    const doubt = doubtOf(source, id, span, not);
    if (!doubt) return found(span);
    firstDoubt ??= doubt;
  }
  return firstDoubt;
}
