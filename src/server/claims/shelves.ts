import { total } from "../../values/collections.ts";
import type { StoredClaim } from "./stored-claim.ts";

/** `json` is an object of claims' values, by their keys. */
export const SHELVES_TABLE = "CREATE TABLE shelves (id INTEGER PRIMARY KEY, json TEXT NOT NULL);";

/** A row of `claims` that passes 1 KB takes a whole page more. */
const MAX_UNSHELVED_LENGTH = 600;
/** A shelf is a billed row, which a commit of a few short values does not earn back. */
const MAX_UNSHELVED_TOTAL = 4_000;
/** To show one value, its whole shelf is read. */
const SHELF_LENGTH = 50_000;

/** Keeps the values of one commit's claims in a few appended rows, so that the table of hashed keys stays narrow. */
export class Shelves {
  readonly #sql: SqlStorage;

  constructor(sql: SqlStorage) {
    this.#sql = sql;
  }

  /** Gives the claims whose values it has taken, as they must now be stored. */
  shelve(claims: StoredClaim[]): StoredClaim[] {
    const lengths = claims.map(({ value }) => value?.length ?? 0);
    const isLight = total(lengths) <= MAX_UNSHELVED_TOTAL && lengths.every((length) => length <= MAX_UNSHELVED_LENGTH);
    if (isLight) return [];
    return byShelf(claims).flatMap((group) => {
      const json = `{${group.map(({ key, value }) => `"${key}":${value}`).join(",")}}`;
      const { id } = this.#sql.exec<{ id: number }>("INSERT INTO shelves (json) VALUES (?) RETURNING id", json).one();
      return group.map((claim) => ({ ...claim, value: null, shelf: id }));
    });
  }

  valueIn({ key, value, shelf }: StoredClaim): string | null {
    if (shelf === null) return value;
    const query = "SELECT json -> ? AS value FROM shelves WHERE id = ?";
    return this.#sql.exec<{ value: string }>(query, `$."${key}"`, shelf).one().value;
  }

  remove(shelf: number, keys: string[]): void {
    const patch = JSON.stringify(Object.fromEntries(keys.map((key) => [key, null])));
    this.#sql.exec("UPDATE shelves SET json = json_patch(json, ?) WHERE id = ?", patch, shelf);
    this.#sql.exec("DELETE FROM shelves WHERE id = ? AND json = '{}'", shelf);
  }
}

function byShelf(claims: StoredClaim[]): StoredClaim[][] {
  const groups: StoredClaim[][] = [];
  let room = 0;
  for (const claim of claims) {
    if (claim.value === null) continue;
    if (room <= 0) {
      groups.push([]);
      room = SHELF_LENGTH;
    }
    groups.at(-1)?.push(claim);
    room -= claim.value.length;
  }
  return groups;
}
