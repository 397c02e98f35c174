import type { SourceText } from "../../engine/request/source-text.ts";
import { numberIndex } from "../candidates/number-index.ts";
import type { NumberToken } from "../candidates/numbers.ts";
import { documentOf, plainText } from "../document/document.ts";
import { type Line, lineAt, linesOf } from "../document/lines.ts";
import { firstIndexFrom, holding, inside, type Span } from "../document/span.ts";
import { contradicted, doubtful, type Grounding, type Objection } from "../grounding.ts";
import { amountLabelling } from "../labels/amount-labels.ts";
import { hasUnknownWords, LabelReader } from "../labels/label.ts";
import { isSum } from "../signals/figures.ts";
import {
  type ColumnNames,
  type Header,
  headersOf,
  isUnderOtherHeading,
  type Placing,
  standInColumns,
} from "../tables/columns.ts";
import { TOTAL } from "../vocabulary/roles.ts";
import { findId } from "./find-id.ts";
import { findNumber } from "./find-number.ts";
import { findText } from "./find-text.ts";
import { eachInside, WHOLE_SOURCE } from "./search.ts";

/** One value of a line item: a number as canonical decimal text, or a text. */
export interface RowValue {
  column: number;
  text: string;
  isNumber: boolean;
}

/** With the column of the value at fault, if it is one value's fault. */
export type RowObjection = Objection & { column?: number };

const MAX_ROWS_TRIED = 100;
const MAX_NUMBERS_IN_ROW = 60;
const MAX_ROW_LENGTH = 1_000;
const MAX_WRAPPED_LINES = 3;
/** "2x" and "10pcs" count, where "40mm" describes. */
const DESCRIBES = /^(?!x|pcs?\b|st|ea\b)\p{L}/u;

const MAX_UNIT_LENGTH = 8;

const isPrice = ({ looksLikeMoney, isPercent }: NumberToken): boolean => looksLikeMoney && !isPercent;

/** Whether each number can stand at or after the one before it. */
const areInOrder = (placings: Placing[]): boolean =>
  placings.every(({ tokens }, at) => (tokens.at(-1)?.start ?? 0) >= (placings[at - 1]?.tokens[0]?.start ?? 0));

/** Matches the line items of one output with the rows of a source. A row serves one item. */
export class RowFinder {
  readonly #source: SourceText;
  readonly #lines: Line[];
  readonly #headers: Header[];
  readonly #taken = new Set<Line>();
  #lastTaken: Line | undefined;
  #fewestNumbers = Infinity;

  constructor(source: SourceText, names: ColumnNames) {
    this.#source = source;
    this.#lines = source.read(linesOf);
    this.#headers = headersOf(source, names);
  }

  /** Gives the place of each value, or why no row holds them all. */
  find(values: RowValue[], within: Span[] | undefined): Span[] | RowObjection {
    let closest: Objection | undefined;
    for (const line of this.#linesToTry(values, within)) {
      const result = this.#inLine(line, values);
      if (!Array.isArray(result)) {
        closest ??= result;
      } else if (this.#taken.has(line)) {
        closest ??= contradicted("Its row is that of an earlier item.", line);
      } else {
        this.#take(line, values);
        return result;
      }
    }
    for (const value of values) {
      const grounding = this.#findValue(value, within);
      if (grounding.verdict !== "found") return { ...grounding, column: value.column };
    }
    if (closest) return closest;
    const reason = "The item's values are in the source, but not in one row.";
    return this.#headers.length > 0 ? contradicted(reason) : doubtful(reason);
  }

  /** The rows among and around those that were found, which no item took. */
  untaken(): Line[] {
    const taken = [...this.#taken].sort((a, b) => a.index - b.index);
    const first = this.#tableStart(taken[0])?.index;
    if (first === undefined) return [];
    const model = taken[0] ?? this.#lines.slice(first + 1).find((line) => this.#numbersIn(line).length > 0);
    const hasPrices = this.#hasPrice(model);
    const last = taken.at(-1)?.index ?? first;
    const reader = new LabelReader(this.#source.read(documentOf), amountLabelling(TOTAL));
    const rows: Line[] = [];
    for (const line of this.#lines.slice(first + 1)) {
      // With no prices there is no total either, so the table ends where its rows do.
      if (!hasPrices && line.index > Math.max(last, rows.at(-1)?.index ?? 0) + MAX_WRAPPED_LINES) break;
      const numbers = this.#numbersIn(line);
      const amount = hasPrices ? numbers.findLast(isPrice) : this.#countIn(line, model);
      if (!amount || this.#taken.has(line)) continue;
      const label = reader.read({ start: line.start, end: amount.start });
      // "Freight" with a quantity and a price is an item like any other.
      const isItem = label.kind === "charge" && numbers.filter(({ isPercent }) => !isPercent).length > 1;
      const isSummary = label.kind !== undefined && !hasUnknownWords(label) && !isItem;
      if (isSummary && isSum(label.kind) && line.index > last) break;
      const hasEnoughNumbers = !hasPrices || numbers.length >= Math.min(2, this.#fewestNumbers);
      if (!isSummary && hasEnoughNumbers) rows.push(line);
    }
    return rows;
  }

  #take(line: Line, values: RowValue[]): void {
    this.#taken.add(line);
    this.#lastTaken = line;
    this.#fewestNumbers = Math.min(this.#fewestNumbers, values.filter(({ isNumber }) => isNumber).length);
  }

  /** The header over the first row that was taken, or else that row. With none taken, the first header. */
  #tableStart(firstTaken: Line | undefined): Line | undefined {
    if (!firstTaken) return this.#headers[0]?.line;
    return this.#headerOf(firstTaken)?.line ?? firstTaken;
  }

  #findValue({ text, isNumber }: RowValue, within: Span[] | undefined): Grounding {
    if (isNumber) return findNumber(this.#source, text, { within });
    return /\s/.test(text) ? findText(this.#source, text, { within }) : findId(this.#source, text, within);
  }

  /** Those of the rarest number, from the last row that was found onwards, since items come in order. */
  *#linesToTry(values: RowValue[], within: Span[] | undefined): Generator<Line> {
    const index = this.#source.read(numberIndex);
    const numbers = values.filter(({ isNumber }) => isNumber);
    if (numbers.length === 0 && values[0]) {
      const grounding = this.#findValue(values[0], within);
      if (grounding.verdict === "found") yield lineAt(this.#lines, grounding.span.start);
    }
    const [rarest = []] = numbers.map(({ text }) => index.candidates(text)).sort((a, b) => a.length - b.length);
    const from = this.#lastTaken?.end ?? 0;
    let tried = 0;
    for (const { start, end } of within ?? WHOLE_SOURCE) {
      const later = { start: Math.max(start, from), end };
      const earlier = { start, end: Math.min(end, from) };
      for (const part of [later, earlier]) {
        for (const token of eachInside(rarest, part)) {
          tried++;
          if (tried > MAX_ROWS_TRIED) return;
          yield lineAt(this.#lines, token.start);
        }
      }
    }
  }

  #numbersIn(line: Line): NumberToken[] {
    const tail = { start: Math.max(line.start, line.end - MAX_ROW_LENGTH), end: line.end };
    return inside(this.#source.read(numberIndex).tokens, tail).slice(-MAX_NUMBERS_IN_ROW);
  }

  #hasPrice(line: Line | undefined): boolean {
    return line !== undefined && this.#numbersIn(line).some(({ shows, hasCurrency }) => shows || hasCurrency);
  }

  /** A number that makes a line a row like the model: it has a cell to itself, or ends a line that has no cells. */
  #countIn(line: Line, model: Line | undefined): NumberToken | undefined {
    const isSplit = (model?.cells.length ?? 0) > 1;
    return this.#numbersIn(line).findLast(({ start, end }) => {
      const cell = holding(line.cells, start);
      const endsCell = cell !== undefined && cell.end - end <= MAX_UNIT_LENGTH;
      return endsCell && (!isSplit || (cell.start === start && line.cells.length > 1));
    });
  }

  #headerOf(line: Line): Header | undefined {
    return this.#headers[firstIndexFrom(this.#headers, (header) => header.line.start, line.start) - 1];
  }

  /** A line with those around it that are no rows themselves, as a wrapped description is not. */
  #withWrapped(line: Line): Span {
    const hasPrices = this.#hasPrice(line);
    const goesByCounts = !hasPrices || line.cells.length > 1;
    const isRow = (other: Line): boolean =>
      this.#numbersIn(other).some(({ shows }) => shows) || (goesByCounts && this.#countIn(other, line) !== undefined);
    const reach = (direction: number): Line => {
      let edge = line;
      for (let step = 1; step <= MAX_WRAPPED_LINES; step++) {
        const next = this.#lines[line.index + direction * step];
        if (!next || isRow(next)) break;
        edge = next;
      }
      return edge;
    };
    return { start: reach(-1).start, end: reach(1).end };
  }

  /** The numbers of a line that are no part of its description. */
  #figuresIn(line: Line): NumberToken[] {
    const plain = this.#source.read(plainText);
    return this.#numbersIn(line).filter(({ end, hasCurrency }) => {
      const startsCell =
        line.cells.length > 2 &&
        line.cells.some((cell) => cell.start < end && /^[\d.,]+$/.test(plain.slice(cell.start, end)));
      return hasCurrency || startsCell || !DESCRIBES.test(plain.slice(end, end + 4));
    });
  }

  /** For each number of an item, the figures that equal it. */
  #placingsOf(values: RowValue[], figures: NumberToken[]): Placing[] {
    const index = this.#source.read(numberIndex);
    const equals = (token: NumberToken, text: string): boolean => index.readings(token, undefined).join() === text;
    return values
      .filter(({ isNumber }) => isNumber)
      .map(({ column, text }) => ({ column, tokens: figures.filter((token) => equals(token, text)) }));
  }

  #spanOf(value: RowValue, line: Line, placings: Placing[]): Span | undefined {
    const placing = placings.find(({ column }) => column === value.column);
    if (placing) {
      const isLast = value.column === placings.at(-1)?.column;
      return placing.tokens.at(isLast ? -1 : 0);
    }
    const inOwnLine = this.#findValue(value, [line]);
    if (inOwnLine.verdict === "found") return inOwnLine.span;
    const wrapped = this.#findValue(value, [this.#withWrapped(line)]);
    return wrapped.verdict === "found" ? wrapped.span : undefined;
  }

  /** The place of each value, or why they are wrongly placed. Undefined if the line lacks one. */
  #inLine(line: Line, values: RowValue[]): Span[] | Objection | undefined {
    const figures = this.#figuresIn(line);
    const placings = this.#placingsOf(values, figures);
    if (placings.some(({ tokens }) => tokens.length === 0)) return undefined;
    const spans = values.flatMap((value) => this.#spanOf(value, line, placings) ?? []);
    if (spans.length < values.length) return undefined;

    const header = this.#headerOf(line);
    if (!header) {
      if (areInOrder(placings)) return spans;
      return doubtful("The row has no headings, and has its values in another order.", line);
    }
    const plain = this.#source.read(plainText);
    const texts = values.flatMap(({ column, isNumber }, at) => (isNumber ? [] : { column, span: spans[at] as Span }));
    const fitsHeader =
      standInColumns(header, plain, line, figures, placings) && !isUnderOtherHeading(header, line, texts);
    return fitsHeader ? spans : contradicted("A value stands in another column of its row.", line);
  }
}
