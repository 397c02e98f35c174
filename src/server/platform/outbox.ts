import { rowSizedParts } from "./texts.ts";

export const outboxTable = (name: string): string =>
  `CREATE TABLE ${name} (id INTEGER PRIMARY KEY, text TEXT NOT NULL);`;

/** How much is sent at a time. */
const BATCH_LENGTH = 2_000_000;

/** Lines that are stored in the commit that causes them, and sent on later, at least once. */
export class Outbox {
  /** Of the lines that were added since the last drain began. */
  addedLength = 0;
  readonly #sql: SqlStorage;
  readonly #table: string;
  #draining: Promise<unknown> = Promise.resolve();

  constructor(sql: SqlStorage, table: string) {
    this.#sql = sql;
    this.#table = table;
  }

  add(lines: string[]): void {
    if (lines.length === 0) return;
    const text = `${lines.join("\n")}\n`;
    this.addedLength += text.length;
    for (const part of rowSizedParts(text)) this.#sql.exec(`INSERT INTO ${this.#table} (text) VALUES (?)`, part);
  }

  #lastId(): number {
    return this.#sql.exec<{ id: number | null }>(`SELECT max(id) AS id FROM ${this.#table}`).one().id ?? 0;
  }

  /** Sends all that has been added so far. Drains take turns, since row ids are used again once the table is empty. */
  drain(send: (lines: string[]) => Promise<void>): Promise<void> {
    const turn = this.#draining.then(() => this.#drain(send));
    this.#draining = turn.catch(() => {});
    return turn;
  }

  async #drain(send: (lines: string[]) => Promise<void>): Promise<void> {
    const lastId = this.#lastId();
    this.addedLength = 0;
    for (let sentId = 0; sentId < lastId;) {
      let text = "";
      for (const row of this.#sql.exec<{ id: number; text: string }>(
        `SELECT id, text FROM ${this.#table} ORDER BY id`,
      )) {
        text += row.text;
        sentId = row.id;
        if (text.length >= BATCH_LENGTH && row.text.endsWith("\n")) break;
      }
      await send(text.slice(0, -1).split("\n"));
      this.#sql.exec(`DELETE FROM ${this.#table} WHERE id <= ?`, sentId);
    }
  }
}
