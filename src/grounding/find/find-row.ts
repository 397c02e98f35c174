import type { SourceText } from "../../engine/request/source-text.ts";
import { numberIndex } from "../candidates/number-index.ts";
import type { NumberToken } from "../candidates/numbers.ts";
import { documentOf, plainText } from "../document/document.ts";
import { type Line, lineAt, linesOf } from "../document/lines.ts";
import { firstIndexFrom, holding, inside, type Span, startOf } from "../document/span.ts";
import { contradicted, doubtful, found, type Grounding, type Objection } from "../grounding.ts";
import { amountLabelling } from "../labels/amount-labels.ts";
import { LabelReader } from "../labels/label.ts";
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
const MAX_WRAPPED_LINES = 3;
/** "2x" and "10pcs" count, where "40mm" describes. */
const DESCRIBES = /^(?!x|pcs?\b|st|ea\b)\p{L}/u;

const MAX_UNIT_LENGTH = 8;

const isPrice = ({ looksLikeMoney, isPercent }: NumberToken): boolean => looksLikeMoney && !isPercent;

/** Matches the line items of one output with the rows of a source. A row serves one item. */
export class RowFinder {
  readonly #source: SourceText;
  readonly #lines: Line[];
  readonly #headers: Header[];
  readonly #taken = new Set<Line>();
  #last: Line | undefined;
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
      if (Array.isArray(result) && !this.#taken.has(line)) {
        this.#taken.add(line);
        this.#last = line;
        this.#fewestNumbers = Math.min(this.#fewestNumbers, values.filter(({ isNumber }) => isNumber).length);
        return result;
      }
      closest ??= Array.isArray(result) ? contradicted("Its row is that of an earlier item.", line) : result;
    }
    for (const value of values) {
      const grounding = this.#anywhere(value, within);
      if (grounding.verdict !== "found") return { ...grounding, column: value.column };
    }
    const apart = this.#headers.length > 0 ? contradicted : doubtful;
    return closest ?? apart("The item's values are in the source, but not in one row.");
  }

  /** The rows among and around those that were found, which no item took. */
  untaken(): Line[] {
    const taken = [...this.#taken].sort((a, b) => a.index - b.index);
    const first = (taken[0] ? (this.#headerOf(taken[0])?.line ?? taken[0]) : this.#headers[0]?.line)?.index;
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
      const { kind, unknownBefore, unknownAfter } = reader.read({ start: line.start, end: amount.start });
      // "Freight" with a quantity and a price is an item like any other.
      const isCharged = kind === "charge" && numbers.filter(({ isPercent }) => !isPercent).length > 1;
      const isSummary = kind !== undefined && unknownBefore + unknownAfter === 0 && !isCharged;
      if (isSummary && isSum(kind) && line.index > last) break;
      if (!isSummary && (!hasPrices || numbers.length >= Math.min(2, this.#fewestNumbers))) rows.push(line);
    }
    return rows;
  }

  #anywhere({ text, isNumber }: RowValue, within: Span[] | undefined): Grounding {
    if (isNumber) return findNumber(this.#source, text, { within });
    return /\s/.test(text) ? findText(this.#source, text, { within }) : findId(this.#source, text, within);
  }

  /** Those of the rarest number, from the last row that was found onwards, since items come in order. */
  *#linesToTry(values: RowValue[], within: Span[] | undefined): Generator<Line> {
    const index = this.#source.read(numberIndex);
    const [tokens = []] = values
      .filter(({ isNumber }) => isNumber)
      .map(({ text }) => index.candidates(text))
      .sort((a, b) => a.length - b.length);
    const from = this.#last?.end ?? 0;
    const text = values.every(({ isNumber }) => !isNumber) && values[0] ? this.#anywhere(values[0], within) : undefined;
    if (text?.verdict === "found") yield lineAt(this.#lines, text.span.start);
    let tried = 0;
    for (const { start, end } of within ?? [{ start: 0, end: Infinity }]) {
      for (const part of [
        { start: Math.max(start, from), end },
        { start, end: Math.min(end, from) },
      ]) {
        for (let at = firstIndexFrom(tokens, startOf, part.start); (tokens[at]?.end ?? Number.NaN) <= part.end; at++) {
          if (++tried > MAX_ROWS_TRIED) return;
          yield lineAt(this.#lines, (tokens[at] as Span).start);
        }
      }
    }
  }

  #numbersIn(line: Line): NumberToken[] {
    const tail = { start: Math.max(line.start, line.end - 1_000), end: line.end };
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
    const isRow = (other: Line): boolean =>
      this.#numbersIn(other).some(({ shows }) => shows) ||
      ((!hasPrices || line.cells.length > 1) && this.#countIn(other, line) !== undefined);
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

  #inLine(line: Line, values: RowValue[]): Span[] | Objection | undefined {
    const index = this.#source.read(numberIndex);
    const plain = this.#source.read(plainText);
    const numbers = this.#numbersIn(line).filter(({ end, hasCurrency }) => {
      const isOwnCell =
        line.cells.length > 2 &&
        line.cells.some((cell) => cell.start < end && /^[\d.,]+$/.test(plain.slice(cell.start, end)));
      return hasCurrency || isOwnCell || !DESCRIBES.test(plain.slice(end, end + 4));
    });
    const equals = (token: NumberToken, text: string): boolean => index.readings(token, undefined).join() === text;
    const placings = values.flatMap(({ column, text, isNumber }): Placing[] =>
      isNumber ? [{ column, tokens: numbers.filter((token) => equals(token, text)) }] : [],
    );
    if (placings.some(({ tokens }) => tokens.length === 0)) return undefined;
    const groundings = values.map((value) => {
      const tokens = placings.find(({ column }) => column === value.column)?.tokens;
      const isLast = value.column === placings.at(-1)?.column;
      if (tokens) return found(tokens.at(isLast ? -1 : 0) as Span);
      const inOwnLine = this.#anywhere(value, [line]);
      return inOwnLine.verdict === "found" ? inOwnLine : this.#anywhere(value, [this.#withWrapped(line)]);
    });
    const spans = groundings.flatMap((grounding) => (grounding.verdict === "found" ? grounding.span : []));
    if (spans.length < values.length) return undefined;

    const header = this.#headerOf(line);
    const texts = values.flatMap(({ column, isNumber }, at) => (isNumber ? [] : { column, span: spans[at] as Span }));
    if (header)
      return standInColumns(header, plain, line, numbers, placings) && !isUnderOtherHeading(header, line, texts)
        ? spans
        : contradicted("A value stands in another column of its row.", line);
    const isInOrder = placings.every(
      ({ tokens }, at) => (tokens.at(-1)?.start ?? 0) >= (placings[at - 1]?.tokens[0]?.start ?? 0),
    );
    return isInOrder ? spans : doubtful("The row has no headings, and has its values in another order.", line);
  }
}
