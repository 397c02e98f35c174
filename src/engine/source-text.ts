import { upsert } from "../values/collections.ts";
import { LIMITS } from "../values/limits.ts";
import { Problem } from "./problem.ts";

/** Readers call this as they go, so that a source too dense for the isolate's memory is refused early. */
export function checkSourceLimit(count: number, what: string): void {
  if (count > LIMITS.valuesPerSource)
    throw new Problem("TOO_LARGE", `The source is past the limit of ${LIMITS.valuesPerSource} ${what}.`);
}

/** The text that the model read. Each way of reading it runs once per validation, however many rules ask. */
export class SourceText {
  readonly text: string;
  readonly locale: string | undefined;
  readonly #readings = new Map<unknown, unknown>();

  constructor(text: string, locale: string | undefined) {
    this.text = text;
    this.locale = locale;
  }

  read<Reading>(reader: (source: SourceText) => Reading): Reading {
    return upsert(this.#readings, reader, () => reader(this)) as Reading;
  }
}
