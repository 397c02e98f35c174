import type { SourceText } from "../../engine/source-text.ts";
import { documentOf } from "../document/document.ts";
import { lettersIn } from "../document/letters.ts";
import { isAt, matchAt } from "../document/plain-text.ts";
import type { Span } from "../document/span.ts";
import { Lexicon } from "../labels/lexicon.ts";
import { unitNamed } from "../vocabulary/units.ts";
import { words } from "../vocabulary/words.ts";

/** A time allowed for payment: "Net 30", "payable within 14 days". */
export interface Term extends Span {
  days: number;
  isToEndOfMonth: boolean;
}

const COUNT = /(?<![\d.,/])(\d{1,3})(?![\d%/]|[.,]\d) ?(\p{L}{0,12})/gu;
const AFTER_NET = /(?<=(?<![a-z])net ?)/y;
const CLAUSE_BEFORE = /(?<=((?:[^\r\n.,;]|[.,](?! )){0,80}))/y;
const CLAUSE_AFTER = /(?:[^\r\n.,;]|[.,](?! )){0,60}/y;
const MAX_TERMS = 20;

let lexicon: Lexicon<"payment" | "other" | "endOfMonth"> | undefined;

export function termsOf(source: SourceText): Term[] {
  const document = source.read(documentOf);
  const { plain } = document;
  lexicon ??= new Lexicon([
    ["endOfMonth", words("endOfMonth")],
    ["other", words("earlyDiscount", "deadline")],
    [
      "payment",
      [...words("dueDate", "due"), "terms", "payment", "pay", "net", "netto", "paiement", "pago", "betaling"],
    ],
  ]);
  const terms: Term[] = [];
  for (const { 0: raw, 1: count = "", 2: unit = "", index: start } of plain.matchAll(COUNT)) {
    const isNet = isAt(AFTER_NET, plain, start);
    const hasDays = unit !== "" && unit !== "d" && unitNamed(unit) === "d";
    if (!isNet && !hasDays) continue;
    const end = start + (hasDays ? raw : count).length;
    const clause = {
      start: start - (matchAt(CLAUSE_BEFORE, plain, start)?.[1]?.length ?? 0),
      end: end + (matchAt(CLAUSE_AFTER, plain, end)?.[0].length ?? 0),
    };
    const found = new Set(lexicon.find(lettersIn(document, [clause])).map(({ term }) => term));
    const term = { start, end, days: Number(count), isToEndOfMonth: found.has("endOfMonth") };
    if (isNet || (found.has("payment") && !found.has("other"))) terms.push(term);
    if (terms.length === MAX_TERMS) break;
  }
  return terms;
}

const DAY_MS = 86_400_000;

function endOfMonth(time: number): number {
  const date = new Date(time);
  return Date.UTC(date.getUTCFullYear(), date.getUTCMonth() + 1, 0);
}

/** Whether a term leads from one day to another. Trade goes to the month's end either before it counts or after. */
export function leadsTo({ days, isToEndOfMonth }: Term, from: string, to: string): boolean {
  const [start, length] = [Date.parse(from), days * DAY_MS];
  const ends = isToEndOfMonth ? [endOfMonth(start + length), endOfMonth(start) + length] : [start + length];
  return ends.includes(Date.parse(to));
}
