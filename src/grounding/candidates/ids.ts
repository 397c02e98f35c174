import { checkSourceLimit, type SourceText } from "../../engine/request/source-text.ts";
import { canonicalIdentifier } from "../../values/identifier.ts";
import { type Document, documentOf } from "../document/document.ts";
import { type Line, linesOf } from "../document/lines.ts";
import { isAt, matchAt, UNSPACED } from "../document/plain-text.ts";
import { holding, type Span } from "../document/span.ts";
import type { Candidate } from "./candidate.ts";
import { datesOf } from "./dates.ts";

export interface Id extends Candidate {
  resembles: "a date" | "an amount" | undefined;
  /** The length of a short word in capitals just before it, with the space: a series such as "RE", or a label. */
  prefixLength: number;
}

export const ID_CHARACTER = `[[\\p{L}\\p{N}\\p{M}]--[${UNSPACED}\\p{sc=Hangul}ºª]]`;
/** What joins two parts of one id. */
export const JOINT = "[\\-\\/_]|(?<=\\d)[.,](?=\\d)";
/** A joint with a space beside it, as in "2026 / 0815". What follows is no date, amount or count of something. */
export const LOOSE_JOINT = "(?: ?[\\/\\-] | [\\/\\-])(?=\\d+(?![\\d.,:\\/\\-]?\\d|\\p{L}| \\p{Ll}{2,}s\\b))";

const PART = `${ID_CHARACTER}{1,60}`;
const TOKEN = new RegExp(
  `${PART}(?:(?:${JOINT}|(?<=\\d)${LOOSE_JOINT}|(?<=\\d)\\.(?=\\p{L}{1,3}\\d))${PART}){0,12}`,
  "gv",
);
/** Groups of digits that finish its cell, as in "5340DF53 0001". */
const GROUPS = /(?: \d{2,6}){1,4}(?:-\d)?(?= {2}| ?[\t|\r\n·]| ?$)/y;
/** A label whose space the scan lost. */
const GLUED_LABEL = /^(?:\p{L}{6,}|n[or])(?=\d{2})|^\p{L}{4,}-n[or]/u;
const PREFIX = /(?<=(?<![\p{L}\d])(\p{Lu}{1,3} ))/uy;
const AMOUNT = /^[\d.,]*\d[.,]\d\d$|^[1-9]\d{0,2}(?:,\d{3})+$/;
/** Past a document's head, a line that ends in an amount is a line item. */
const MAX_HEAD_LINES = 60;
const ENDS_IN_AMOUNT = /(?<=\d[.,]\d\d\D{0,12})/y;

/** Every run of letters and digits that has a digit, whole and in canonical form. */
export const allIdsOf = (source: SourceText): Id[] => readIds(source, Infinity);

/** The same without those of line items, which are most of a long bill's. */
export const idsOf = (source: SourceText): Id[] => readIds(source, MAX_HEAD_LINES);

function readIds(source: SourceText, firstItemLine: number): Id[] {
  const document = source.read(documentOf);
  const dates = source.read(datesOf);
  const ids: Id[] = [];
  for (const line of source.read(linesOf)) {
    const { plain } = line;
    const isLineItem = line.index >= firstItemLine && isAt(ENDS_IN_AMOUNT, plain, plain.length);
    if (isLineItem || !/\d/.test(plain)) continue;
    for (const id of idsInLine(document, line, dates)) {
      ids.push(id);
      checkSourceLimit(ids.length, "ids");
    }
  }
  return ids;
}

/** `date` is the one in which the token starts, if any. */
function resemblanceOf(token: string, date: Span | undefined, following: string): Id["resembles"] {
  // Digits alone that make a whole date, as 20270304 does, may as well be an id.
  const isDate = date !== undefined && (date.end - date.start > token.length || !/^\d+$/.test(token));
  const isTime = /^:\d/.test(following);
  if (isDate || isTime) return "a date";
  return AMOUNT.test(token) ? "an amount" : undefined;
}

function* idsInLine(document: Document, line: Line, dates: Span[]): Generator<Id> {
  const { plain } = line;
  let reached = 0;
  for (let match = matchAt(TOKEN, plain, 0); match; match = matchAt(TOKEN, plain, reached)) {
    const token = match[0];
    reached = match.index + token.length;
    const isRemark = token.length <= 4 && plain[match.index - 1] === "(" && plain[reached] === ")";
    if (!/\d/.test(token) || token === "0" || isRemark) continue;
    const start = line.start + match.index + (GLUED_LABEL.exec(token)?.[0].length ?? 0);
    const resembles = resemblanceOf(token, holding(dates, start), plain.slice(reached, reached + 2));
    if (!resembles) reached += matchAt(GROUPS, plain, reached)?.[0].length ?? 0;
    const end = line.start + reached;
    const value = canonicalIdentifier(document.plain.slice(start, end).toUpperCase());
    const prefixLength = matchAt(PREFIX, document.text, start)?.[1]?.length ?? 0;
    yield { start, end, values: [value], resembles, prefixLength };
  }
}
