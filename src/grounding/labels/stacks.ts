// A stack is a column of labels and then the column of their values, as scans and PDFs are often read out.
import type { Line } from "../document/lines.ts";
import type { Label } from "./label.ts";
import { isLabelLine, isValueLine, lastLabelOf, type Page } from "./page.ts";

const MAX_STACK = 12;

/** The label of a value's line. Undefined if it is in no stack, and "unclear" if labels and values do not pair up. */
export function stackedLabel<Kind>(page: Page<Kind>, { index }: Line): Label<Kind> | "unclear" | undefined {
  const { lines } = page;
  let first = index;
  let last = index;
  while (index - first < MAX_STACK && isValueLine(page, lines[first - 1])) first--;
  while (last - index < MAX_STACK && isValueLine(page, lines[last + 1])) last++;
  const valueCount = last - first + 1;
  if (valueCount === 1) return undefined;
  const above = lines.slice(Math.max(0, first - valueCount), first);
  const labelLines = above.slice(above.findLastIndex((line) => !isLabelLine(page, line)) + 1);
  if (labelLines.some(({ cells }) => cells.length > 1)) return undefined;
  const labels = labelLines.map((line) => lastLabelOf(page, line));
  const own = labels.length === valueCount ? labels[index - first] : undefined;
  const knownCount = labels.filter((label) => label?.kind).length;
  if (knownCount < 2) return own?.kind && first < index ? own : undefined;
  // With fewer labels than values, all that is known is that the last label is not the first value's.
  return own ?? "unclear";
}
