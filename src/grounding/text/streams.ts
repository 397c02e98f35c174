import type { SourceText } from "../../engine/request/source-text.ts";
import { documentOf } from "../document/document.ts";
import { overlapOf } from "../document/extent.ts";
import { type Cell, linesOf } from "../document/lines.ts";
import { contains, type Span } from "../document/span.ts";
import { LetterIndex } from "./letter-index.ts";

const MAX_KEPT_QUOTES = 64;
const MAX_CELLS_PER_LINE = 16;
/** A block may skip one line. */
const MAX_LINE_STEP = 2;

/** The document's letters line by line. */
function acrossLines(source: SourceText): LetterIndex {
  const document = source.read(documentOf);
  return new LetterIndex(document, [{ start: 0, end: document.text.length }]);
}

/** Cells that stand one under another, as a wrapped description or an address beside other text does. */
interface Block {
  cells: Cell[];
  lastLine: number;
}

function blocksOf(source: SourceText): Cell[][] {
  const blocks: Block[] = [];
  let open: Block[] = [];
  for (const { cells, index } of source.read(linesOf)) {
    open = open.filter(({ lastLine }) => index - lastLine <= MAX_LINE_STEP);
    for (const cell of cells.slice(0, MAX_CELLS_PER_LINE)) {
      const shared = (block: Block): number => overlapOf(block.cells.at(-1) as Cell, cell);
      const [above] = open
        .filter((block) => block.lastLine < index && shared(block) > 0)
        .sort((a, b) => shared(b) - shared(a));
      if (above) {
        above.cells.push(cell);
        above.lastLine = index;
      } else {
        const block = { cells: [cell], lastLine: index };
        blocks.push(block);
        open.push(block);
      }
    }
  }
  return blocks.map(({ cells }) => cells).filter(({ length }) => length > 1);
}

const downBlocks = (source: SourceText): LetterIndex =>
  new LetterIndex(source.read(documentOf), source.read(blocksOf).flat());
const indexesByQuote = (): Map<Span, LetterIndex> => new Map();

/** The orders in which the text of the document, or of a quote's places, can be read. The likeliest comes first. */
export function* streamsOf(source: SourceText, within: Span[] | undefined, alsoDown = false): Generator<LetterIndex> {
  const known = source.read(indexesByQuote);
  if (known.size > MAX_KEPT_QUOTES) known.clear();
  if (!within) yield source.read(acrossLines);
  for (const place of within ?? [])
    yield known.getOrInsertComputed(place, () => new LetterIndex(source.read(documentOf), [place]));
  if (alsoDown) yield source.read(downBlocks);
}

export const isWithin = (span: Span, within: Span[] | undefined): boolean =>
  within?.some((place) => contains(place, span)) ?? true;
