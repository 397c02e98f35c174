import { deleteRows, replaceRows, selectColumn, selectRows } from "./bulk.ts";

export const TEXTS_TABLE = `
  CREATE TABLE texts (name TEXT, part INTEGER, text TEXT NOT NULL, expires INTEGER, PRIMARY KEY (name, part)) WITHOUT ROWID;
  CREATE INDEX texts_by_expiry ON texts (expires) WHERE expires IS NOT NULL;`;

/** Without row ids, a text of a kilobyte took a whole page more. */
export const TEXTS_TO_FORMAT_4 = `
  ALTER TABLE texts RENAME TO old_texts;
  CREATE TABLE texts (name TEXT NOT NULL, part INTEGER NOT NULL, expires INTEGER, subject TEXT, text TEXT NOT NULL, UNIQUE (name, part));
  INSERT INTO texts SELECT name, part, expires, NULL, text FROM old_texts;
  DROP TABLE old_texts;
  CREATE INDEX texts_by_expiry ON texts (expires) WHERE expires IS NOT NULL;
  CREATE INDEX texts_by_subject ON texts (subject) WHERE subject IS NOT NULL;`;

/** Under the 2 MB of a row, even at three bytes a character. */
const PART_LENGTH = 500_000;

type PartRow = [name: string, part: number, expires: number | null, subject: string | null, text: string];

export function rowSizedParts(text: string): string[] {
  const parts: string[] = [];
  for (let start = 0; start < text.length;) {
    // Half a surrogate pair would not survive as UTF-8.
    const endsInPair = (text.codePointAt(start + PART_LENGTH - 1) ?? 0) > 0xffff;
    const end = start + PART_LENGTH + (endsInPair ? 1 : 0);
    parts.push(text.slice(start, end));
    start = end;
  }
  return parts;
}

export interface NamedText {
  name: string;
  text: string;
  expires: number | null;
  /** The key of the subject whose content it holds. */
  subject?: string | undefined;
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
    for (const [name, , , , text] of parts.sort((a, b) => a[1] - b[1])) texts.set(name, (texts.get(name) ?? "") + text);
    return texts;
  }

  get(name: string): string | undefined {
    return this.getAll([name]).get(name);
  }

  putAll(texts: NamedText[]): void {
    const names = texts.map(({ name }) => name);
    this.remove(names);
    this.addAll(texts);
  }

  /** For names that have no text yet. */
  addAll(texts: NamedText[]): void {
    const rows: PartRow[] = [];
    for (const { name, text, expires, subject = null } of texts) {
      for (const [index, part] of rowSizedParts(text).entries()) rows.push([name, index, expires, subject, part]);
      if (expires !== null) this.#pruneAfter(expires);
    }
    replaceRows(this.#sql, "texts", rows);
  }

  put(name: string, text: string, expires: number | null, subject?: string): void {
    this.putAll([{ name, text, expires, subject }]);
  }

  /** Puts an erased text in the place of one that exists, to expire when that would have. */
  rewrite(name: string, text: string): void {
    const [stored] = this.#sql
      .exec<{ expires: number | null }>("SELECT expires FROM texts WHERE name = ?", name)
      .toArray();
    if (stored) this.put(name, text, stored.expires);
  }

  remove(names: string[]): void {
    deleteRows(this.#sql, "texts", "name", names);
  }

  /** Of the texts that expire at this very time, those that hold this part. */
  namesWith(part: string, expires: number): string[] {
    const rows = this.#sql.exec("SELECT name FROM texts WHERE expires = ? AND instr(text, ?)", expires, part);
    return [...rows.raw<[string]>()].flat();
  }

  namesOf(subjects: string[]): string[] {
    return [...new Set(selectColumn(this.#sql, "SELECT name FROM texts WHERE subject = ?", subjects))];
  }
}
