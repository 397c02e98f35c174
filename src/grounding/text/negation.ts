import type { Document } from "../document/document.ts";
import { isBoundary, lettersIn } from "../document/letters.ts";
import { matchAt } from "../document/plain-text.ts";
import type { Span } from "../document/span.ts";
import { Lexicon } from "../labels/lexicon.ts";
import { words } from "../vocabulary/words.ts";

/** A negation reaches across a list, as in "denies fever, cough or chest pain", and no further than its sentence. */
const SENTENCE_BEFORE = /(?<=((?:[^\r\n.;!?。；|\t #]| (?! )|(?<=[a-z,])\r?\n(?=[a-z])){0,120}))/y;
const CLAUSE_AFTER = /[^\r\n.,;!?。；，]{0,30}/y;
const MAX_WORDS_BETWEEN = 8;
/** A cue with more letters is a phrase, such as "was ruled out". */
const MAX_LONE_WORD_LETTERS = 8;

let cuesBefore: Lexicon<"negation" | "contrast"> | undefined;
let cuesAfter: Lexicon<"negation"> | undefined;

function negationBefore(document: Document, span: Span): Span | undefined {
  cuesBefore ??= new Lexicon([
    ["negation", words("negation")],
    ["contrast", words("contrast")],
  ]);
  const reach = matchAt(SENTENCE_BEFORE, document.plain, span.start)?.[1]?.length ?? 0;
  const letters = lettersIn(document, [{ start: span.start - reach, end: span.start }]);
  const isWord = ({ start, end }: Span): boolean => isBoundary(letters, start) && isBoundary(letters, end);
  const cue = cuesBefore.find(letters).findLast(isWord);
  if (cue?.term !== "negation") return undefined;
  const start = letters.offsets[cue.start] as number;
  const between = document.text.slice((letters.offsets[cue.end - 1] as number) + 1, span.start);
  const afterCue = between + document.text[span.start];
  // "No 17" and "No: 17" are numbers, and a new line that starts with a capital is a new statement.
  const isNumberSign = document.plain.startsWith("no", start) && /^ ?(?::|\d)/.test(afterCue);
  const startsAnew = /\n\p{Lu}/u.test(afterCue);
  const isNear = between.split(/\s+/).length <= MAX_WORDS_BETWEEN + 2;
  return isNear && !isNumberSign && !startsAnew ? { start, end: span.end } : undefined;
}

function negationAfter(document: Document, span: Span): Span | undefined {
  cuesAfter ??= new Lexicon([["negation", [...words("negationAfter"), "no"]]]);
  const clause = matchAt(CLAUSE_AFTER, document.plain, span.end)?.[0] ?? "";
  const letters = lettersIn(document, [{ start: span.end, end: span.end + clause.length }]);
  const [cue] = cuesAfter.find(letters);
  if (cue?.start !== 0 || cue.isLoose) return undefined;
  // A lone word denies only as the whole answer, as in "Fever: no".
  const followsQuestion = /^ ?[:?|-]|^[^a-z ]/.test(clause);
  const isAnswer = cue.end === letters.text.length && (cue.end > 2 || followsQuestion);
  const isPhrase = cue.end > MAX_LONE_WORD_LETTERS;
  if (!isAnswer && !isPhrase) return undefined;
  return { start: span.start, end: (letters.offsets[cue.end - 1] as number) + 1 };
}

/** The words with which the source denies what stands at a span, together with that span. */
export const negationOf = (document: Document, span: Span): Span | undefined =>
  negationBefore(document, span) ?? negationAfter(document, span);
