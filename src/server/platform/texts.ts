import { deleteRows, replaceRows, selectRows } from "./bulk.ts";

export const TEXTS_TABLE = `
  CREATE TABLE texts (name TEXT, part INTEGER, text TEXT NOT NULL, expires INTEGER, PRIMARY KEY (name, part)) WITHOUT ROWID;
  CREATE INDEX texts_by_expiry ON texts (expires) WHERE expires IS NOT NULL;`;

/** Under the 2 MB of a row, even at three bytes a character. */
const PART_LENGTH = 500_000;

type PartRow = [name: string, part: number, text: string, expires: number | null];

export interface NamedText {
  name: string;
  text: string;
  expires: number | null;
}

/** Texts that may not fit a row. */
export class Texts {
  readonly #sql: SqlStorage;
  readonly #pruneAfter: (expires: number) => void;

  constructor(sql: SqlStorage, pruneAfter: (expires: number) => void) {
    this.#sql = sql;
    this.#pruneAfter = pruneAfter;
  }

  getAll(names: string[]): Map<string, string> {
    const texts = new Map<string, string>();
    const parts = selectRows<PartRow>(this.#sql, "texts", "name", names);
    for (const [name, , text] of parts.sort((a, b) => a[1] - b[1])) texts.set(name, (texts.get(name) ?? "") + text);
    return texts;
  }

  get(name: string): string | undefined {
    return this.getAll([name]).get(name);
  }

  putAll(texts: NamedText[]): void {
    const names = texts.map(({ name }) => name);
    deleteRows(this.#sql, "texts", "name", names);
    const rows: PartRow[] = [];
    for (const { name, text, expires } of texts) {
      for (let start = 0, part = 0; start < text.length; part++) {
        // Half a surrogate pair would not survive as UTF-8.
        const endsInPair = (text.codePointAt(start + PART_LENGTH - 1) ?? 0) > 0xffff;
        const end = start + PART_LENGTH + (endsInPair ? 1 : 0);
        rows.push([name, part, text.slice(start, end), expires]);
        start = end;
      }
      if (expires !== null) this.#pruneAfter(expires);
    }
    replaceRows(this.#sql, "texts", rows);
  }

  put(name: string, text: string, expires: number | null): void {
    this.putAll([{ name, text, expires }]);
  }
}
