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
const WORD = /[\p{L}\p{N}](?:[^\s|]*[\p{L}\p{N}\p{M}])?|&/gu;
const MAX_OF_A_KIND = 5_000;

export function printedIn(source: SourceText): { printed: Printed[]; lines: string[] } {
  const document = source.read(documentOf);
  const lines = source.read(linesOf);
  const numbers = source.read(numberIndex);
  const words = document.text.matchAll(WORD).take(MAX_OF_A_KIND).toArray();

  function place(kind: Printed["kind"], span: Span, values: string[]): Printed {
    const { start, end } = document.locate(span);
    return { kind, start, end, values, line: lineAt(lines, span.start)?.index ?? 0 };
  }

  const printed = [
    ...numbers.tokens
      .slice(0, MAX_OF_A_KIND)
      .map((token) => place("number", token, numbers.readings(token, undefined))),
    ...source
      .read(datesOf)
      .slice(0, MAX_OF_A_KIND)
      .map((date) => place("date", date, date.values)),
    ...words.map(({ 0: word, index }) => place("word", { start: index, end: index + word.length }, [word])),
  ];
  const lastLine = printed.reduce((last, { line }) => Math.max(last, line), 0);
  const textOf = ({ start, end }: Span): string => document.text.slice(start, end).replace(/\s+/g, " ").trim();
  return {
    printed: printed.filter(({ values }) => values.length > 0),
    lines: lines.slice(0, lastLine + 1).map(textOf),
  };
}
