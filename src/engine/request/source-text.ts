import { LIMITS } from "../../values/limits.ts";
import { Problem } from "../../values/problem.ts";
import type { PositionedText, SourceSpan } from "./positioned-text.ts";
import { textOfSource } from "./text-of-source.ts";

/** Where a value stands in the source's text, and on its page if that is known. */
export interface Place {
  start: number;
  end: number;
  /** In a conversation: which message, and who wrote it. */
  message?: number;
  from?: string;
  page?: number;
  box?: SourceSpan["box"];
}

/** Readers call this as they go, so that a source too dense for the isolate's memory is refused early. */
export function checkSourceLimit(count: number, what: string, limit: number = LIMITS.valuesPerSource): void {
  if (count > limit) throw new Problem("TOO_LARGE", `The source is past the limit of ${limit} ${what}.`);
}

/** What the model read. Each way of reading it runs once per validation, however many rules ask. */
export class SourceText {
  /** For positioned text, that of its spans, one to a line. */
  readonly text: string;
  readonly spans: readonly SourceSpan[] | undefined;
  readonly locale: string | undefined;
  readonly #readings = new Map<unknown, unknown>();

  constructor(source: string | PositionedText, locale: string | undefined) {
    this.spans = typeof source === "string" ? undefined : source.spans;
    this.text = textOfSource(source);
    this.locale = locale;
  }

  read<Reading>(reader: (source: SourceText) => Reading): Reading {
    return this.#readings.getOrInsertComputed(reader, () => reader(this)) as Reading;
  }
}
