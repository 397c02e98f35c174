import type { SourceText } from "../../engine/request/source-text.ts";
import { type Document, documentOf } from "../document/document.ts";
import { type Letters, lettersIn } from "../document/letters.ts";
import { type Line, linesOf } from "../document/lines.ts";
import { toPlain, unaccented } from "../document/plain-text.ts";
import type { Span } from "../document/span.ts";
import { Lexicon } from "../labels/lexicon.ts";
import { words } from "../vocabulary/words.ts";

const MAX_HEAD_LINES = 40;
const MAX_LINE_LENGTH = 400;
const MAX_TITLE_LENGTH = 70;
/** Room for "Tax", "Copy of" or a firm's short name. */
const MAX_OTHER_LETTERS = 8;
const MIN_HALF_LENGTH = 5;
const MAX_TITLE_CELLS = 8;
const HAS_AMOUNT = /\d[.,]\d\d(?![.,/-]?\d)/;

interface Titles {
  lexicon: Lexicon<"creditNote" | "invoice">;
  /** Finds either half of a credit note's title. One misread letter leaves a half intact. */
  hint: RegExp;
}

let titles: Titles | undefined;

function createTitles(): Titles {
  const halves = words("creditNote").flatMap((title) => {
    const letters = [...unaccented(toPlain(title)).replace(/[^\p{L}\p{M}]/gu, "")];
    const length = Math.max(MIN_HALF_LENGTH, letters.length >> 1);
    return [letters.slice(0, length).join(""), letters.slice(-length).join("")];
  });
  // Plain words make a far faster pattern than classes of letters do.
  const misread = halves.flatMap((half) => [
    half.replaceAll("i", "l"),
    half.replaceAll("i", "1"),
    half.replaceAll("o", "0"),
  ]);
  const lexicon = new Lexicon(
    [
      ["invoice", words("invoice")],
      ["creditNote", words("creditNote")],
    ],
    ["creditNote"],
  );
  return { lexicon, hint: new RegExp([...new Set([...halves, ...misread])].join("|")) };
}

/** Beside an amount, it is a credit that this bill takes into account. */
const titleCellsOf = (line: Line): Span[] => (HAS_AMOUNT.test(line.plain) ? [] : line.cells.slice(0, MAX_TITLE_CELLS));

const titleLetters = (document: Document, { start, end }: Span): Letters =>
  lettersIn(document, [{ start, end: Math.min(end, start + MAX_TITLE_LENGTH) }]);

function isInvoiceTitle(letters: Letters, lexicon: Titles["lexicon"]): boolean {
  const [first] = lexicon.find(letters);
  return first?.start === 0 && !first.isLoose && letters.text.length <= first.end + MAX_OTHER_LETTERS + 4;
}

/** Where the document calls itself a credit note. An invoice that only mentions one does not. */
export function creditNoteTitle(source: SourceText): Span | undefined {
  titles ??= createTitles();
  const { lexicon, hint } = titles;
  const document = source.read(documentOf);
  const head = source.read(linesOf).slice(0, MAX_HEAD_LINES);

  function isHinted({ plain }: Line): boolean {
    return !HAS_AMOUNT.test(plain) && hint.test(unaccented(plain.replaceAll(" ", "").slice(0, MAX_LINE_LENGTH)));
  }

  function isCreditNoteTitle(cell: Span): boolean {
    const letters = titleLetters(document, cell);
    const credit = lexicon.find(letters).find(({ term }) => term === "creditNote");
    if (!credit) return false;
    const length = credit.end - credit.start;
    if (credit.isLoose && length <= MAX_OTHER_LETTERS) return false;
    const standsAlone = letters.text.replace(/\d/g, "").length - length <= MAX_OTHER_LETTERS;
    if (standsAlone) return true;
    const leadsCell = credit.start <= MAX_OTHER_LETTERS && cell.end - cell.start <= MAX_TITLE_LENGTH;
    if (!leadsCell) return false;
    const earlier = head.filter(({ end }) => end < cell.start).flatMap(titleCellsOf);
    return !earlier.some((other) => isInvoiceTitle(titleLetters(document, other), lexicon));
  }

  return head.filter(isHinted).flatMap(titleCellsOf).find(isCreditNoteTitle);
}
