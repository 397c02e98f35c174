// A value may have the right label and not the role: it holds only on a condition, or belongs to another document.
import type { Candidate } from "../candidates/candidate.ts";
import { lettersIn } from "../document/letters.ts";
import { isAt, matchAt } from "../document/plain-text.ts";
import { inside } from "../document/span.ts";
import { type AmountMention, isSum } from "../signals/figures.ts";
import { words } from "../vocabulary/words.ts";
import type { AmountKind } from "./amount-labels.ts";
import type { DateKind } from "./date-labels.ts";
import type { IdKind } from "./id-labels.ts";
import { Lexicon } from "./lexicon.ts";
import type { Mention } from "./mentions.ts";
import type { Page } from "./page.ts";

const MAX_GAP_TO_AMOUNT = 40;
const MAX_WORD_LENGTH = 16;
/** Up to the end of the clause or of the cell. */
const REST_OF_CLAUSE = /(?:[^\r\n\t|.,; ]|[.,](?=\d)| (?! )){0,40}/y;

const TIME_AFTER_COMMA = /, \d\d?:\d\d/y;

let afterWords: Lexicon<"after"> | undefined;

function ruleOut<Kind>(mention: Mention<Kind | "not">): void {
  mention.kind = "not";
  if (mention.label) mention.label = { ...mention.label, kind: "not", unknownBefore: 0, unknownAfter: 0 };
}

/** "Amount due after 15 January 375.90" */
export function ruleOutLateAmounts(
  { document }: Page<AmountKind>,
  mentions: AmountMention[],
  dates: Candidate[],
): void {
  afterWords ??= new Lexicon([["after", words("after")]]);
  for (const mention of mentions) {
    if (!isSum(mention.kind)) continue;
    const start = Math.max(mention.line.start, mention.start - MAX_GAP_TO_AMOUNT);
    const [date, another] = inside(dates, { start, end: mention.start });
    if (!date || another) continue;
    const lead = { start: Math.max(mention.line.start, date.start - MAX_WORD_LENGTH), end: date.start };
    const letters = lettersIn(document, [lead]);
    if (afterWords.find(letters).at(-1)?.end === letters.text.length) ruleOut(mention);
  }
}

/** "Pay by 14 December for a 2% discount" */
export function ruleOutEarlyDates({ document, reader }: Page<DateKind>, mentions: Mention<DateKind>[]): void {
  for (const mention of mentions) {
    const clause = matchAt(REST_OF_CLAUSE, document.plain, mention.end)?.[0] ?? "";
    if (!clause.includes("%")) continue;
    const phrases = reader.phrases({ start: mention.end, end: mention.end + clause.length });
    if (phrases.some(({ kind }) => kind === "not")) ruleOut(mention);
  }
}

/** On a credit note, "Ref. our invoice 17" names the invoice that it corrects. */
export function ruleOutCreditedInvoices(mentions: Mention<IdKind>[]): void {
  for (const mention of mentions) {
    if (mention.kind?.startsWith("final") && mention.label?.unknownBefore) ruleOut(mention);
  }
}

/** A browser heads each page that it prints with the day and the time: "1/2/27, 6:47 PM". */
export function ruleOutPrintTimes({ document }: Page<DateKind>, mentions: Mention<DateKind>[]): void {
  const [first] = mentions;
  const headsPage = first?.line.index === 0 && first.side !== "left" && !first.hasOwnWords;
  if (!headsPage || !isAt(TIME_AFTER_COMMA, document.plain, first.end)) return;
  if (!mentions.some(({ kind }) => kind === "named" || kind === "final")) return;
  for (const mention of mentions) if (mention.line.plain === first.line.plain) ruleOut(mention);
}
