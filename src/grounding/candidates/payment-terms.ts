import type { SourceText } from "../../engine/request/source-text.ts";
import { DAY } from "../../values/time.ts";
import { type Document, documentOf } from "../document/document.ts";
import { lettersIn } from "../document/letters.ts";
import { anyOf, isAt, matchAt, toPlain } from "../document/plain-text.ts";
import type { Span } from "../document/span.ts";
import { Lexicon } from "../labels/lexicon.ts";
import { unitNamed } from "../vocabulary/units.ts";
import { words } from "../vocabulary/words.ts";

/** A time allowed for payment: "Net 30", "payable within 14 days". */
export interface PaymentTerm extends Span {
  days: number;
  isToEndOfMonth: boolean;
}

const COUNT = /(?<![\d.,/])(\d{1,3})(?![\d%/]|[.,]\d) ?(\p{L}{0,12})/gu;
const AFTER_NET = /(?<=(?<![a-z])net ?)/y;
const CLAUSE_BEFORE = /(?<=((?:[^\r\n.,;]|[.,](?! )){0,80}))/y;
const CLAUSE_AFTER = /(?:[^\r\n.,;]|[.,](?! )){0,60}/y;
/** A statement sorts what is owed by its age: "30 days  60 days". */
const AGEING = /\d\d\+? ?\p{L}+[ \t|]+(?:over |[>\d]+ ?- ?)?\d\d\+? ?\p{L}/u;
const MAX_TERMS = 20;

type Topic = "payment" | "other" | "endOfMonth";

let lexicon: Lexicon<Topic> | undefined;
let atOncePattern: RegExp | undefined;

/** What a clause speaks of: payment, some other deadline, the month's end. */
function topicsOf(document: Document, clause: Span): Set<Topic> {
  lexicon ??= new Lexicon([
    ["endOfMonth", words("endOfMonth")],
    ["other", words("earlyDiscount", "deadline")],
    ["payment", words("dueDate", "due", "paymentTerms")],
  ]);
  return new Set(lexicon.find(lettersIn(document, [clause])).map(({ term }) => term));
}

const clauseAround = (plain: string, { start, end }: Span): Span => ({
  start: start - (matchAt(CLAUSE_BEFORE, plain, start)?.[1]?.length ?? 0),
  end: end + (matchAt(CLAUSE_AFTER, plain, end)?.[0].length ?? 0),
});

/** "Net 30", or a count of days in a clause about payment. */
function countedTerms(document: Document): PaymentTerm[] {
  const { plain } = document;
  const terms: PaymentTerm[] = [];
  for (const { 0: raw, 1: count = "", 2: unit = "", index: start } of plain.matchAll(COUNT)) {
    const isNet = isAt(AFTER_NET, plain, start);
    const hasDays = unit !== "" && unit !== "d" && unitNamed(unit) === "d";
    if (!isNet && !hasDays) continue;
    const end = start + (hasDays ? raw : count).length;
    const clause = clauseAround(plain, { start, end });
    const topics = topicsOf(document, clause);
    const isAgeing = AGEING.test(plain.slice(clause.start, clause.end));
    const isAboutPayment = topics.has("payment") && !topics.has("other") && !isAgeing;
    if (!isNet && !isAboutPayment) continue;
    terms.push({ start, end, days: Number(count), isToEndOfMonth: topics.has("endOfMonth") });
    if (terms.length === MAX_TERMS) break;
  }
  return terms;
}

/** "Due on receipt". */
function termAtOnce(plain: string): PaymentTerm | undefined {
  atOncePattern ??= new RegExp(anyOf(words("atOnce").map(toPlain)));
  const match = atOncePattern.exec(plain);
  if (!match) return undefined;
  return { start: match.index, end: match.index + match[0].length, days: 0, isToEndOfMonth: false };
}

export function termsOf(source: SourceText): PaymentTerm[] {
  const document = source.read(documentOf);
  const terms = countedTerms(document);
  const atOnce = termAtOnce(document.plain);
  return atOnce ? [...terms, atOnce] : terms;
}

function endOfMonth(time: number): number {
  const date = new Date(time);
  return Date.UTC(date.getUTCFullYear(), date.getUTCMonth() + 1, 0);
}

/** Whether a term leads from one day to another. Trade goes to the month's end either before it counts or after. */
export function leadsTo({ days, isToEndOfMonth }: PaymentTerm, from: string, to: string): boolean {
  const startMs = Date.parse(from);
  const lengthMs = days * DAY;
  const ends = isToEndOfMonth ? [endOfMonth(startMs + lengthMs), endOfMonth(startMs) + lengthMs] : [startMs + lengthMs];
  return ends.includes(Date.parse(to));
}
