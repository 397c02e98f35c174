import { lostShapes, withShapes } from "../../contract/operation/changes.ts";
import type { Shapes, StoredShape } from "../../contract/operation/shapes.ts";

export const SHAPE_TABLES = `
  CREATE TABLE shapes (position INTEGER PRIMARY KEY, json TEXT NOT NULL);
  CREATE TABLE retired_shapes (id TEXT PRIMARY KEY, since INTEGER NOT NULL) WITHOUT ROWID;`;

/** The ids of some shapes, and when the Worker that names them was last allowed to claim. */
export interface Filing {
  shapes: string[];
  allowedAt: number;
}

export type Registration = { allowedAt: number } | { lost: StoredShape[] };

/** The shapes that a tenant's claims were filed in. One ledger of each tenant keeps them all. */
export class ShapeRegister {
  readonly #sql: SqlStorage;

  constructor(sql: SqlStorage) {
    this.#sql = sql;
  }

  all(): StoredShape[] {
    const rows = this.#sql.exec<{ json: string }>("SELECT json FROM shapes ORDER BY position").toArray();
    return rows.map(({ json }) => JSON.parse(json));
  }

  /** Notes a contract's shapes before its first claim, unless that would lose sight of stored claims. */
  register(shapes: Shapes, served: string[], now: number): Registration {
    const stored = this.all();
    const lost = lostShapes(stored, shapes, served);
    if (lost.length > 0) return { lost };
    const updated = withShapes(stored, shapes);
    if (JSON.stringify(updated) !== JSON.stringify(stored)) {
      this.#sql.exec("DELETE FROM shapes");
      for (const shape of updated) this.#sql.exec("INSERT INTO shapes (json) VALUES (?)", JSON.stringify(shape));
    }
    return { allowedAt: now };
  }
}

/**
 * During a deploy, old Workers still claim under the old key while new ones only look there. So the first look closes
 * that key in this ledger, to every Worker that was allowed to claim before the one that looks.
 */
export class RetiredShapes {
  readonly #sql: SqlStorage;
  readonly #since: Map<string, number>;

  constructor(sql: SqlStorage) {
    this.#sql = sql;
    this.#since = new Map(sql.exec("SELECT id, since FROM retired_shapes").raw<[string, number]>());
  }

  retire({ shapes, allowedAt }: Filing): void {
    for (const id of shapes) {
      if ((this.#since.get(id) ?? 0) >= allowedAt) continue;
      this.#since.set(id, allowedAt);
      this.#sql.exec("INSERT OR REPLACE INTO retired_shapes VALUES (?, ?)", id, allowedAt);
    }
  }

  refuses({ shapes, allowedAt }: Filing): boolean {
    return shapes.some((id) => (this.#since.get(id) ?? 0) >= allowedAt);
  }
}
