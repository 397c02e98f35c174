import type { Id } from "../candidates/ids.ts";
import { isAt } from "../document/plain-text.ts";
import type { IdKind } from "../labels/id-labels.ts";
import type { Mention } from "../labels/mentions.ts";
import type { Page } from "../labels/page.ts";
import type { Contender } from "./signal.ts";

/** As a street number or a postcode is. */
const BEFORE_NAME = / \p{Lu}\p{L}{2,}(?![\p{L}.]*:| ?\d)/uy;
const HEAD_LINES = 12;
const MAX_TITLE_LENGTH = 40;

/** The weakest first. */
const NUMBERED_NAMES: IdKind[] = ["vagueNumber", "namedNumber", "finalNumber"];
/** A name ranks the same with "number" after it and without. Any other kind has -1. */
const NAME_RANKS: Partial<Record<IdKind, number>> = {
  vague: 0,
  vagueNumber: 0,
  named: 1,
  namedNumber: 1,
  final: 2,
  finalNumber: 2,
};
const rankOf = (kind: IdKind | undefined): number => (kind && NAME_RANKS[kind]) ?? -1;
const saysNumber = (kind: IdKind | undefined): boolean => kind === "number" || NUMBERED_NAMES.includes(kind as IdKind);

/** What the letters that start an id say, as "INV" does in "INV-17". */
function prefixKindOf({ document, reader }: Page<IdKind>, { start, end }: Mention<IdKind>): IdKind | undefined {
  const prefix = /^\p{L}{2,}/u.exec(document.plain.slice(start, end))?.[0];
  return prefix ? reader.read({ start, end: start + prefix.length }).kind : undefined;
}

/** What the line above says of an id that its own line does not name. */
function titleKindOf({ document, lines, reader }: Page<IdKind>, mention: Mention<IdKind>): IdKind | undefined {
  const { start, end, line, kind, label } = mention;
  const isOnlyNumbered = kind === "number" && !label?.unknownBefore;
  const hasOwnLine = !kind && /^\W*$/.test(document.plain.slice(line.start, start)) && line.end - end < 3;
  if (!isOnlyNumbered && !hasOwnLine) return undefined;
  const title = lines[line.index - 1]?.cells.at(-1);
  return title && title.end - title.start <= MAX_TITLE_LENGTH ? reader.read(title).kind : undefined;
}

/** How an id is written, and what stands over it: "No. 17" under "Invoice" is not "No. 17" under "Customer". */
export function addIdPlaceSignals(contenders: Contender<IdKind, Id>[], page: Page<IdKind>): void {
  const strongest = NUMBERED_NAMES.findLast((kind) => contenders.some(({ mention }) => mention.kind === kind));
  const firstOfKind = new Map<IdKind | undefined, string>();
  for (const { value, mention, signals } of contenders) {
    const { end, line, row, kind, candidate } = mention;
    if (candidate.resembles) signals.push(`shape:like ${candidate.resembles}`);
    if (value.length <= 2) signals.push("shape:short");
    const prefixKind = prefixKindOf(page, mention);
    if (prefixKind) signals.push(`label:starts with ${prefixKind}`);

    if (row[0] !== mention && mention.side === "left") signals.push("place:not first after its label");
    if (!saysNumber(kind) && isAt(BEFORE_NAME, page.document.text, end)) signals.push("place:before a name");
    if (strongest && rankOf(kind) < rankOf(strongest)) signals.push("place:another id is named better");
    if (line.index < HEAD_LINES) signals.push("place:near the top");

    if (kind && !candidate.resembles && !firstOfKind.has(kind)) firstOfKind.set(kind, value);
    const isFirstOfKind = firstOfKind.get(kind) === value;
    if (rankOf(kind) >= 0 && !isFirstOfKind) signals.push("place:not the first so named");
    if (kind === "number" && !isFirstOfKind) signals.push("place:not the first number");
    const titleKind = titleKindOf(page, mention);
    if (titleKind) signals.push(`label:below ${titleKind}`);
  }
}
