import type { SourceText } from "../engine/request/source-text.ts";
import { datesOf } from "./candidates/dates.ts";
import { numberIndex } from "./candidates/number-index.ts";
import { documentOf } from "./document/document.ts";
import { lineAt, linesOf } from "./document/lines.ts";
import type { Span } from "./document/span.ts";

/** Something that a person may pick as a field's value. Its offsets are into the source as it was sent. */
export interface Printed extends Span {
  kind: "number" | "date" | "word";
  /** In canonical text. There are several if the source leaves its meaning open. */
  values: string[];
  line: number;
}

/** Without the punctuation around it, unless that is all it is. */
const WORD = /[\p{L}\p{N}](?:[^\s|:：]*[\p{L}\p{N}\p{M}])?|&/gu;
const KEPT_AT_EACH_END = 2_500;

/** Of a long document, what a reviewer looks for is near its head or its totals. */
const ends = <Item>(items: Item[]): Item[] =>
  items.toSpliced(KEPT_AT_EACH_END, Math.max(0, items.length - 2 * KEPT_AT_EACH_END));

export function printedIn(source: SourceText): { printed: Printed[]; lines: string[] } {
  const document = source.read(documentOf);
  const lines = source.read(linesOf);
  const numbers = source.read(numberIndex);
  const words = ends(
    document.text
      .matchAll(WORD)
      .map(({ 0: word, index }) => ({ start: index, end: index + word.length }))
      .toArray(),
  );

  function place(kind: Printed["kind"], span: Span, values: string[]): Printed {
    const { start, end } = document.locate(span);
    return { kind, start, end, values, line: lineAt(lines, span.start)?.index ?? 0 };
  }

  const printed = [
    ...ends(numbers.tokens).map((token) => place("number", token, numbers.readings(token, undefined))),
    ...ends(source.read(datesOf)).map((date) => place("date", date, date.values)),
    ...words.map((word) => place("word", word, [document.text.slice(word.start, word.end)])),
  ];
  const lastLine = printed.reduce((last, { line }) => Math.max(last, line), 0);
  const textOf = ({ start, end }: Span): string => document.text.slice(start, end).replace(/\s+/g, " ").trim();
  return {
    printed: printed.filter(({ values }) => values.length > 0),
    lines: lines.slice(0, lastLine + 1).map(textOf),
  };
}
