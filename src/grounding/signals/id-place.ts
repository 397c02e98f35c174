import type { Id } from "../candidates/ids.ts";
import { isAt } from "../document/plain-text.ts";
import type { IdKind } from "../labels/id-labels.ts";
import type { Page } from "../labels/layouts.ts";
import type { Contender } from "./signal.ts";

/** As a street number or a postcode is. */
const BEFORE_NAME = / \p{Lu}\p{L}{2,}(?![\p{L}.]*:| ?\d)/uy;
const NAMES: IdKind[] = ["vagueNumber", "namedNumber", "finalNumber"];
const rankOf = (kind: IdKind | undefined): number =>
  NAMES.findIndex((name) => name === kind || name === `${kind}Number`);
const HEAD_LINES = 12;
const MAX_TITLE_LENGTH = 40;

/** How an id is written, and what stands over it: "No. 17" under "Invoice" is not "No. 17" under "Customer". */
export function addIdPlaceSignals(
  contenders: Contender<IdKind, Id>[],
  { document, lines, reader }: Page<IdKind>,
): void {
  const strongest = NAMES.findLast((kind) => contenders.some(({ mention }) => mention.kind === kind));
  const firstOfKind = new Map<IdKind | undefined, string>();
  for (const { value, mention, signals } of contenders) {
    const { start, line, row, kind, candidate } = mention;
    if (candidate.resembles) signals.push(`shape:like ${candidate.resembles}`);
    if (value.length <= 2) signals.push("shape:short");
    const prefix = /^\p{L}{2,}/u.exec(document.plain.slice(start, mention.end))?.[0];
    const ownKind = prefix && reader.read({ start, end: start + prefix.length }).kind;
    if (ownKind) signals.push(`label:starts with ${ownKind}`);

    if (row[0] !== mention && mention.side === "left") signals.push("place:not first after its label");
    if (!/number/i.test(kind ?? "") && isAt(BEFORE_NAME, document.text, mention.end))
      signals.push("place:before a name");
    if (strongest && rankOf(kind) < rankOf(strongest)) signals.push("place:another id is named better");
    if (line.index < HEAD_LINES) signals.push("place:near the top");
    if (kind && !candidate.resembles && !firstOfKind.has(kind)) firstOfKind.set(kind, value);
    if (rankOf(kind) >= 0 && firstOfKind.get(kind) !== value) signals.push("place:not the first so named");
    if (kind === "number" && firstOfKind.get(kind) !== value) signals.push("place:not the first number");
    const title = lines[line.index - 1]?.cells.at(-1);
    const isUnnamed =
      (kind === "number" && !mention.label?.unknownBefore) ||
      (!kind && /^\W*$/.test(document.plain.slice(line.start, start)) && line.end - mention.end < 3);
    const titleKind =
      isUnnamed && title && title.end - title.start <= MAX_TITLE_LENGTH ? reader.read(title).kind : undefined;
    if (titleKind) signals.push(`label:below ${titleKind}`);
  }
}
