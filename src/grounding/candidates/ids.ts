import { checkSourceLimit, type SourceText } from "../../engine/request/source-text.ts";
import { canonicalIdentifier } from "../../values/identifier.ts";
import { documentOf } from "../document/document.ts";
import { linesOf } from "../document/lines.ts";
import { isAt, matchAt, UNSPACED } from "../document/plain-text.ts";
import { holding } from "../document/span.ts";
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
const HEAD_LINES = 60;
const ENDS_IN_AMOUNT = /(?<=\d[.,]\d\d\D{0,12})/y;

/** Every run of letters and digits that has a digit, whole and in canonical form. */
export const allIdsOf = (source: SourceText): Id[] => readIds(source, Infinity);

/** The same without those of line items, which are most of a long bill's. */
export const idsOf = (source: SourceText): Id[] => readIds(source, HEAD_LINES);

function readIds(source: SourceText, firstItemLine: number): Id[] {
  const { text, plain } = source.read(documentOf);
  const dates = source.read(datesOf);
  const ids: Id[] = [];
  for (const line of source.read(linesOf)) {
    const own = line.plain;
    const isLineItem = line.index >= firstItemLine && isAt(ENDS_IN_AMOUNT, own, own.length);
    if (isLineItem || !/\d/.test(own)) continue;
    for (let match = matchAt(TOKEN, own, 0), reached = 0; match; match = matchAt(TOKEN, own, reached)) {
      const raw = match[0];
      reached = match.index + raw.length;
      const isRemark = raw.length <= 4 && own[match.index - 1] === "(" && own[reached] === ")";
      if (!/\d/.test(raw) || raw === "0" || isRemark) continue;
      const start = line.start + match.index + (GLUED_LABEL.exec(raw)?.[0].length ?? 0);
      const date = holding(dates, start);
      const isDate = date !== undefined && (date.end - date.start > raw.length || !/^\d+$/.test(raw));
      const resembles =
        isDate || (own[reached] === ":" && /\d/.test(own.charAt(reached + 1)))
          ? "a date"
          : AMOUNT.test(raw)
            ? "an amount"
            : undefined;
      if (!resembles) reached += matchAt(GROUPS, own, reached)?.[0].length ?? 0;
      const end = line.start + reached;
      const prefixLength = matchAt(PREFIX, text, start)?.[1]?.length ?? 0;
      ids.push({
        start,
        end,
        values: [canonicalIdentifier(plain.slice(start, end).toUpperCase())],
        resembles,
        prefixLength,
      });
      checkSourceLimit(ids.length, "ids");
    }
  }
  return ids;
}
