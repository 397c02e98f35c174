import type { SourceText } from "../../engine/request/source-text.ts";
import { documentOf } from "../document/document.ts";
import { lettersIn } from "../document/letters.ts";
import { linesOf } from "../document/lines.ts";
import { anyOf, toPlain } from "../document/plain-text.ts";
import type { Span } from "../document/span.ts";
import { Lexicon, type Match } from "../labels/lexicon.ts";
import { words } from "../vocabulary/words.ts";

const MAX_LINES_FROM_EDGE = 30;
const MAX_STAMP_LENGTH = 60;
const CONDITION = anyOf(words("paymentCondition").map(toPlain));
/** "Paid in full within 10 days" is a term of payment, and a line with an amount is a payment. */
const IS_NO_STAMP = new RegExp(`\\d[.,]\\d\\d(?![.,/-]?\\d)|%|\\?|\\b(?:${CONDITION})\\b`);

let lexicon: Lexicon<"settled" | "paid"> | undefined;

function phrasesIn(source: SourceText, span: Span): Match<"settled" | "paid">[] {
  lexicon ??= new Lexicon([
    ["paid", words("paid")],
    ["settled", words("settled")],
  ]);
  return lexicon.find(lettersIn(source.read(documentOf), [span]));
}

/** Whether a payment's line says "paid", and not only how one may pay. */
export const saysPaid = (source: SourceText, line: Span): boolean => phrasesIn(source, line).length > 0;

/** Where a bill says that it has been paid. The words must begin their cell, unlike "until paid in full". */
export function settledStamp(source: SourceText): Span | undefined {
  const document = source.read(documentOf);
  const lines = source.read(linesOf);
  const atEdges = lines.filter(
    ({ index }) => index < MAX_LINES_FROM_EDGE || index >= lines.length - MAX_LINES_FROM_EDGE,
  );
  const cells = atEdges.filter(({ plain }) => !IS_NO_STAMP.test(plain)).flatMap((line) => line.cells);
  return cells.find((cell) => {
    // A sentence that is wrapped may go on with these words, in lower case.
    const beginsSentence = document.text[cell.start] !== document.plain[cell.start];
    const mayBeStamp = beginsSentence && cell.end - cell.start <= MAX_STAMP_LENGTH;
    const [first] = mayBeStamp ? phrasesIn(source, cell) : [];
    return first?.term === "settled" && first.start === 0;
  });
}
