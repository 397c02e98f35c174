import { distance } from "fastest-levenshtein";
import type { SourceText } from "../../engine/request/source-text.ts";
import { asRead, type Document, documentOf } from "../document/document.ts";
import { isWellRead } from "../document/legibility.ts";
import { isBoundary, type Letters, lettersOf } from "../document/letters.ts";
import type { Span } from "../document/span.ts";
import { absent, doubtful, found, type Grounding, POORLY_READ } from "../grounding.ts";
import type { LetterIndex } from "../text/letter-index.ts";
import { isMisreadingOf } from "../text/misreadings.ts";
import { negationOf } from "../text/negation.ts";
import { isWithin, streamsOf } from "../text/streams.ts";
import { wrongLabelOf } from "../text/wrong-label.ts";
import { digitsOf } from "./search.ts";

export interface TextSearch {
  within: Span[] | undefined;
  /** Labels under which it is someone else's name. */
  not?: readonly string[];
  /** Allow no misreading. */
  isExact?: boolean;
}

/** One misread letter passes in every so many, and one more than that is worth a look. */
const LETTERS_PER_MISREADING = 9;
const MAX_MISREADINGS = 3;
/** A shorter name inside a longer word is a coincidence. */
const MIN_INSIDE_WORD = 7;
/** A shorter text is not even doubted for one wrong letter. */
const MIN_MISREAD_LENGTH = 5;
const MAX_PLACES = 200;

interface Sighting extends Span {
  misreadings: number;
  isWhole: boolean;
}

interface PrintedSighting extends Sighting {
  /** Its letters. */
  printed: string;
}

/** A digit that a scan put inside a word, as in "N0RTH", is that word's letter. Any other must be as given. */
function numbersIn(text: string): string {
  const withoutMisread = text.replace(/(?<=\p{L})[01568](?=\p{L})/gu, "");
  return (withoutMisread.match(/\d+/g) ?? []).join(" ");
}

/** The same digits, grouped alike where a point or a sign could change their meaning. */
function hasSameNumbers(printed: string, given: string): boolean {
  const digits = (text: string): string => numbersIn(text).replaceAll(" ", "");
  const decimals = (text: string): string =>
    (text.match(/\d*[.,]\d+(?<!\p{L}[.,]\d+)/gu) ?? []).join().replaceAll(",", ".");
  const isAlike = digits(printed) === digits(given) || digitsOf(printed) === digitsOf(given);
  return isAlike && decimals(printed) === decimals(given);
}

/** The stretch of letters near a place that is closest to the wanted ones. */
function closestAt(letters: Letters, wanted: string, place: number, maxEdits: number): Sighting | undefined {
  let best: Sighting | undefined;
  for (let start = Math.max(0, place - maxEdits); start <= place + maxEdits; start++) {
    const lastEnd = Math.min(letters.text.length, place + wanted.length + maxEdits);
    for (let end = Math.max(start + 1, place + wanted.length - maxEdits); end <= lastEnd; end++) {
      const isWhole = isBoundary(letters, start) && isBoundary(letters, end);
      if (maxEdits > 0 && !isWhole) continue;
      const misreadings = maxEdits === 0 ? 0 : distance(letters.text.slice(start, end), wanted);
      if (misreadings <= maxEdits && misreadings < (best?.misreadings ?? Infinity)) {
        best = { start, end, misreadings, isWhole };
      }
    }
  }
  return best;
}

/** Moves a sighting from the letters to the text. Undefined if its numbers are not the wanted ones. */
function inText(letters: Letters, sighting: Sighting, wanted: string, maxEdits: number): PrintedSighting | undefined {
  const first = letters.offsets[sighting.start] as number;
  const last = letters.offsets[sighting.end - 1] as number;
  const printed = letters.text.slice(sighting.start, sighting.end);
  const keepsDigits = maxEdits === 0 || numbersIn(printed) === numbersIn(wanted);
  return keepsDigits && first <= last ? { ...sighting, printed, start: first, end: last + 1 } : undefined;
}

/** Cuts the wanted letters into one piece more than there may be edits, so that one piece is still intact. */
function* sightingsIn(stream: LetterIndex, wanted: string, maxEdits: number): Generator<PrintedSighting> {
  const { letters } = stream;
  const pieces = maxEdits + 1;
  for (let piece = 0; piece < pieces; piece++) {
    const from = Math.floor((piece * wanted.length) / pieces);
    const to = Math.floor(((piece + 1) * wanted.length) / pieces);
    let tried = 0;
    for (const place of stream.placesOf(wanted.slice(from, to))) {
      const closest = closestAt(letters, wanted, place - from, maxEdits);
      const sighting = closest && inText(letters, closest, wanted, maxEdits);
      if (sighting) yield sighting;
      tried++;
      if (tried === MAX_PLACES) break;
    }
  }
}

/** A sighting that ends inside a number, or reads it otherwise, is of other text. */
function keepsNumbers({ plain }: Document, { start, end }: Span, given: string): boolean {
  if (!/\d/.test(given)) return true;
  const head = plain.slice(Math.max(0, start - 2), start + 1);
  const cutsNumber = /(?:\d|(?<!\p{L})\.|\d,)\d$/u.test(head) || /^\d[.,]?\d/.test(plain.slice(end - 1, end + 2));
  const printed = plain.slice(start, end);
  return !cutsNumber && (/[\r\n]/.test(printed) || hasSameNumbers(printed, given.toLowerCase()));
}

/** Finds a name, an address or a description, across case, punctuation, line breaks and small misreadings. */
export function findText(source: SourceText, text: string, search: TextSearch): Grounding {
  const grounding = findSpelling(source, text, search);
  const respelled = text.replace(/ and |&/gi, (word) => (word === "&" ? " and " : " & "));
  if (grounding.verdict === "found" || respelled === text || search.isExact) return grounding;
  const other = findSpelling(source, respelled, search);
  return other.verdict === "absent" ? grounding : other;
}

function findSpelling(source: SourceText, text: string, { within, not, isExact }: TextSearch): Grounding {
  const document = source.read(documentOf);
  const given = asRead(text);
  const letters = lettersOf(given);
  const wanted = letters.text;
  if (wanted === "") return absent("text", within);
  const maxPassed = isExact ? 0 : Math.min(MAX_MISREADINGS, Math.floor(wanted.length / LETTERS_PER_MISREADING));
  const maxDoubted = isExact || wanted.length < MIN_MISREAD_LENGTH ? 0 : Math.min(MAX_MISREADINGS, maxPassed + 1);
  const isSure = (sighting: PrintedSighting): boolean => {
    if (sighting.isWhole) return sighting.misreadings <= maxPassed && isMisreadingOf(sighting.printed, letters);
    return !isExact && wanted.length >= MIN_INSIDE_WORD && isRunTogether(document, sighting);
  };

  let doubt: Grounding | undefined;
  let objection: Grounding | undefined;
  for (const maxEdits of new Set([0, maxDoubted])) {
    for (const stream of streamsOf(source, within, true)) {
      for (const sighting of sightingsIn(stream, wanted, maxEdits)) {
        if (!isWithin(sighting, within) || !keepsNumbers(document, sighting, given)) continue;
        if (!isSure(sighting)) {
          if (!isExact) doubt ??= doubtful("The source has a text that is close to it, but not the same.", sighting);
          continue;
        }
        const negation = negationOf(document, sighting);
        const label = not && wrongLabelOf(source, sighting, not);
        if (!negation && !label) return found(sighting);
        objection ??= negation
          ? doubtful("The source negates it.", negation)
          : doubtful("It stands with another label.", label);
      }
    }
    if (objection) return objection;
  }
  if (doubt) return doubt;
  return source.read(isWellRead) ? absent("text", within) : doubtful(POORLY_READ);
}

/** Inside a web address, or where a scan lost the spaces. "Tension" inside "hypertension" is neither. */
function isRunTogether({ plain }: Document, { start, end }: Span): boolean {
  const head = /\S*$/.exec(plain.slice(Math.max(0, start - 40), start))?.[0] ?? "";
  const tail = /^\S*/.exec(plain.slice(end, end + 40))?.[0] ?? "";
  return /www|@|\.(?:com|net|org|[a-z]{2})(?![a-z])/.test(head + tail) || head.length + tail.length >= 9;
}
