import type { SourceText } from "../../engine/request/source-text.ts";
import { DAY } from "../../values/time.ts";
import { documentOf } from "../document/document.ts";
import { lettersIn } from "../document/letters.ts";
import { anyOf, isAt, matchAt, toPlain } from "../document/plain-text.ts";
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
/** A statement sorts what is owed by its age: "30 days  60 days". */
const AGEING = /\d\d\+? ?\p{L}+[ \t|]+(?:over |[>\d]+ ?- ?)?\d\d\+? ?\p{L}/u;
const MAX_TERMS = 20;

let lexicon: Lexicon<"payment" | "other" | "endOfMonth"> | undefined;
let atOncePattern: RegExp | undefined;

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
    const isAgeing = AGEING.test(plain.slice(clause.start, clause.end));
    if (isNet || (found.has("payment") && !found.has("other") && !isAgeing)) terms.push(term);
    if (terms.length === MAX_TERMS) break;
  }
  atOncePattern ??= new RegExp(anyOf(words("atOnce").map(toPlain)));
  const atOnce = atOncePattern.exec(plain);
  if (atOnce) terms.push({ start: atOnce.index, end: atOnce.index + atOnce[0].length, days: 0, isToEndOfMonth: false });
  return terms;
}

function endOfMonth(time: number): number {
  const date = new Date(time);
  return Date.UTC(date.getUTCFullYear(), date.getUTCMonth() + 1, 0);
}

/** Whether a term leads from one day to another. Trade goes to the month's end either before it counts or after. */
export function leadsTo({ days, isToEndOfMonth }: Term, from: string, to: string): boolean {
  const [start, length] = [Date.parse(from), days * DAY];
  const ends = isToEndOfMonth ? [endOfMonth(start + length), endOfMonth(start) + length] : [start + length];
  return ends.includes(Date.parse(to));
}
