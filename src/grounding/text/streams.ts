import type { SourceText } from "../../engine/request/source-text.ts";
import { upsert } from "../../values/collections.ts";
import { documentOf } from "../document/document.ts";
import { type Cell, linesOf } from "../document/lines.ts";
import { contains, type Span } from "../document/span.ts";
import { LetterIndex } from "./letter-index.ts";

const MAX_KEPT_QUOTES = 64;
const MAX_OPEN_BLOCKS = 16;

/** The document's letters line by line. */
function acrossLines(source: SourceText): LetterIndex {
  const document = source.read(documentOf);
  return new LetterIndex(document, [{ start: 0, end: document.text.length }]);
}

/** The cells that stand one under another, as a wrapped description or an address beside other text does. */
function blocksOf(source: SourceText): Cell[][] {
  const blocks: Cell[][] = [];
  let open: { block: Cell[]; line: number }[] = [];
  for (const { cells, index } of source.read(linesOf)) {
    open = open.filter(({ line }) => index - line <= 2);
    for (const cell of cells.slice(0, MAX_OPEN_BLOCKS)) {
      const shared = ({ block }: { block: Cell[] }): number => {
        const last = block.at(-1) as Cell;
        return Math.min(last.right, cell.right) - Math.max(last.left, cell.left);
      };
      const [above] = open
        .filter((each) => each.line < index && shared(each) > 0)
        .sort((a, b) => shared(b) - shared(a));
      const entry = above ?? { block: [], line: index };
      if (!above) blocks.push(entry.block);
      if (!above) open.push(entry);
      entry.block.push(cell);
      entry.line = index;
    }
  }
  return blocks.filter(({ length }) => length > 1);
}

const downBlocks = (source: SourceText): LetterIndex =>
  new LetterIndex(source.read(documentOf), source.read(blocksOf).flat());
const ofQuotes = (): Map<Span, LetterIndex> => new Map();

/** The orders in which the text of the document, or of a quote's places, can be read. The likeliest comes first. */
export function* streamsOf(source: SourceText, within: Span[] | undefined, alsoDown = false): Generator<LetterIndex> {
  const known = source.read(ofQuotes);
  if (known.size > MAX_KEPT_QUOTES) known.clear();
  if (!within) yield source.read(acrossLines);
  for (const place of within ?? []) yield upsert(known, place, () => new LetterIndex(source.read(documentOf), [place]));
  if (alsoDown) yield source.read(downBlocks);
}

export const isWithin = (span: Span, within: Span[] | undefined): boolean =>
  within?.some((place) => contains(place, span)) ?? true;
