import type { SourceText } from "../../engine/source-text.ts";
import { documentOf } from "../document/document.ts";
import { lettersIn } from "../document/letters.ts";
import { linesOf } from "../document/lines.ts";
import type { Span } from "../document/span.ts";
import { Lexicon } from "../labels/lexicon.ts";
import { words } from "../vocabulary/words.ts";

const HEAD_LINES = 40;
const MAX_TITLE_LENGTH = 70;
/** Room for "Tax", "Copy of" or a firm's short name before it. */
const MAX_LETTERS_BEFORE = 8;

let titles: Lexicon<"creditNote" | "invoice"> | undefined;

/** Where the document calls itself a credit note, if it does so before it calls itself an invoice. */
export function creditNoteTitle(source: SourceText): Span | undefined {
  const document = source.read(documentOf);
  const entries = (): ConstructorParameters<typeof Lexicon<"creditNote" | "invoice">>[0] => [
    ["invoice", words("invoice")],
    ["creditNote", words("creditNote")],
  ];
  titles ??= new Lexicon(entries(), ["creditNote"]);
  let isInvoice = false;
  for (const line of source.read(linesOf).slice(0, HEAD_LINES)) {
    // Beside an amount, it is a credit that this bill takes into account.
    if (/\d[.,]\d\d(?![.,/-]?\d)/.test(line.plain)) continue;
    for (const cell of line.cells.slice(0, 8)) {
      const letters = lettersIn(document, [{ start: cell.start, end: Math.min(cell.end, cell.start + MAX_TITLE_LENGTH) }]);
      const matches = titles.find(letters);
      const credit = matches.find(({ term }) => term === "creditNote");
      const length = credit ? credit.end - credit.start : 0;
      const isAlone = length >= letters.text.replace(/\d/g, "").length - MAX_LETTERS_BEFORE;
      const leads = credit && credit.start <= MAX_LETTERS_BEFORE && !isInvoice && cell.end - cell.start <= MAX_TITLE_LENGTH;
      if (credit && (isAlone || leads) && (!credit.isLoose || length > 8)) return cell;
      isInvoice ||= matches[0]?.start === 0 && !matches[0].isLoose && letters.text.length <= matches[0].end + 12;
    }
  }
  return undefined;
}
