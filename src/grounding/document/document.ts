import type { SourceSpan } from "../../engine/request/positioned-text.ts";
import type { Place, SourceText } from "../../engine/request/source-text.ts";
import type { Extent } from "./extent.ts";
import { isHtml, readHtml } from "./from-html.ts";
import { type Box, readSpans } from "./from-spans.ts";
import { readText } from "./from-text.ts";
import type { MarkedTable } from "./marked-table.ts";
import { toPlain } from "./plain-text.ts";
import type { Reading } from "./reading.ts";
import { firstIndexFrom, type Span } from "./span.ts";

interface Parts {
  reading: Reading | undefined;
  tables?: MarkedTable[];
  boxAt?: (sourceOffset: number) => Box | undefined;
}

function partsOf({ text, spans }: Pick<SourceText, "text" | "spans">): Parts {
  if (spans) return readSpans(spans);
  return isHtml(text) ? readHtml(text) : { reading: readText(text) };
}

/** A passage that a model copied from a source, with markup and escapes resolved as the source's are. */
export function asRead(passage: string): string {
  if (!/[<&\\]/.test(passage)) return passage;
  return partsOf({ text: passage, spans: undefined }).reading?.text ?? passage;
}

/** The smallest box that holds both. */
const enclosing = (a: SourceSpan["box"], b: SourceSpan["box"]): SourceSpan["box"] => [
  Math.min(a[0], b[0]),
  Math.min(a[1], b[1]),
  Math.max(a[2], b[2]),
  Math.max(a[3], b[3]),
];

const MAX_EXCERPT_LABEL = 60;

/** A source of any format as one text in reading order. All spans in grounding are offsets into that text. */
export class Document {
  /** As a person would see it. */
  readonly text: string;
  /** The same in lower case and plain forms, offset for offset. */
  readonly plain: string;
  readonly markedTables: MarkedTable[];
  readonly #source: SourceText;
  readonly #parts: Parts;

  constructor(source: SourceText) {
    this.#source = source;
    this.#parts = partsOf(source);
    this.text = this.#parts.reading?.text ?? source.text;
    this.plain = toPlain(this.text);
    this.markedTables = this.#parts.tables ?? [];
  }

  get hasBoxes(): boolean {
    return this.#parts.boxAt !== undefined;
  }

  /** Where a span stands in the source as the caller sent it. */
  locate(span: Span): Place {
    const pieces = this.#parts.reading?.piecesOf(span) ?? [{ from: span.start, to: span.end }];
    const start = pieces.reduce((least, { from }) => Math.min(least, from), pieces[0]?.from ?? 0);
    const end = pieces.reduce((most, { to }) => Math.max(most, to), 0);
    const spans = this.#boxesOf(span).map((box) => box.span);
    const [first] = spans;
    if (first) {
      const boxes = spans.filter(({ page }) => page === first.page).map(({ box }) => box);
      return { start, end, page: first.page, box: boxes.reduce(enclosing, first.box) };
    }
    const breaks = this.#source.read(pageBreaks);
    return breaks.length > 0 ? { start, end, page: firstIndexFrom(breaks, Number, start) + 1 } : { start, end };
  }

  /** How sure the scanner was of the least certain part of a span, from 0 to 1. */
  confidenceOf(span: Span): number {
    return this.#boxesOf(span).reduce((least, box) => Math.min(least, box.span.confidence ?? 1), 1);
  }

  /** How far across the page a span starts and ends, if the source has boxes. */
  extentOf(span: Span): Extent | undefined {
    const edges = this.#parts.reading?.piecesOf(span).flatMap(({ from, to }) => {
      const box = this.#parts.boxAt?.(from);
      if (!box) return [];
      return [from, to].map((offset) => box.left + ((box.right - box.left) * (offset - box.start)) / box.text.length);
    });
    if (!edges?.length) return undefined;
    return { left: edges.reduce((a, b) => Math.min(a, b)), right: edges.reduce((a, b) => Math.max(a, b)) };
  }

  /** A span with the text before it on its line, which is where its label stands, and any sign after it. */
  excerpt({ start, end }: Span): string {
    const head = this.text.slice(Math.max(0, start - 4 * MAX_EXCERPT_LABEL), start).replace(/^.*[\r\n\f]/s, "");
    const sign = /^(?:[-)]| ?cr\b)/i.exec(this.text.slice(end, end + 4))?.[0] ?? "";
    const label = head.replace(/[\s|]+/g, " ").slice(-MAX_EXCERPT_LABEL);
    return `${label}${this.text.slice(start, end)}${sign}`.trim().toWellFormed();
  }

  #boxesOf(span: Span): Box[] {
    const { reading, boxAt } = this.#parts;
    return reading && boxAt ? reading.piecesOf(span).flatMap(({ from }) => boxAt(from) ?? []) : [];
  }
}

const pageBreaks = ({ text }: SourceText): number[] => Array.from(text.matchAll(/\f/g), ({ index }) => index);

export const documentOf = (source: SourceText): Document => new Document(source);

/** The document in lower case and plain forms. */
export const plainText = (source: SourceText): string => source.read(documentOf).plain;
