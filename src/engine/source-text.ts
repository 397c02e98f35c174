import { upsert } from "../values/collections.ts";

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
