import { retryable } from "cloudflare:durable-objects";
import type { Controls, Override } from "../../engine/checks/controls.ts";
import { stringifyJson } from "../../values/json.ts";
import { parseJsonOrThrow } from "../../values/parse-json.ts";
import type { Env } from "../platform/env.ts";
import { SqlObject } from "../platform/sql-object.ts";
import { TEXTS_TABLE, Texts } from "../platform/texts.ts";

const MIGRATIONS = [
  `CREATE TABLE overrides (position INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL UNIQUE, json TEXT NOT NULL, until INTEGER NOT NULL);
   ${TEXTS_TABLE}`,
];

export const MAX_OVERRIDES = 200;
const MAX_LISTED = 1_000;

/** An override with its audit trail. None is ever deleted. */
export type AuditedOverride = Override & { by: string; at: string; ended?: { by: string; at: string } };

/**
 * What steers one tenant's contract. Apart from its statistics, so that a busy dashboard never delays a verdict.
 * @example export { AssaySettings } from "assay-gate/worker";
 */
export class Settings extends SqlObject {
  readonly #texts = new Texts(this.ctx.storage.sql, this.pruneAfter);

  static {
    retryable(Settings.prototype.controls, Settings.prototype.audit, Settings.prototype.setLimits);
  }

  constructor(state: DurableObjectState, env: Env) {
    super(state, env, MIGRATIONS);
  }

  #active(): string[] {
    return this.rows<{ json: string }>("SELECT json FROM overrides WHERE until > ? ORDER BY position", Date.now()).map(
      ({ json }) => json,
    );
  }

  /** `Controls`, as JSON text. */
  controls(): string {
    return `{"overrides":[${this.#active().join()}],"limits":${this.#texts.get("limits") ?? "{}"}}`;
  }

  /** Every override as JSON text, newest first. */
  audit(): string[] {
    return this.rows<{ json: string }>("SELECT json FROM overrides ORDER BY position DESC LIMIT ?", MAX_LISTED).map(
      ({ json }) => json,
    );
  }

  /** False if too many are active. */
  add(id: string, json: string, until: number): boolean {
    if (this.#active().length >= MAX_OVERRIDES) return false;
    this.run("INSERT INTO overrides VALUES (NULL, ?, ?, ?)", id, json, until);
    return true;
  }

  end(id: string, ended: { by: string; at: string }): string | undefined {
    const row = this.row<{ json: string }>("SELECT json FROM overrides WHERE id = ?", id);
    if (!row) return undefined;
    const json = stringifyJson({ ended, ...(parseJsonOrThrow(row.json) as object) });
    this.run("UPDATE overrides SET json = ?, until = 0 WHERE id = ?", json, id);
    return json;
  }

  setLimits(limits: Controls["limits"]): void {
    const text = JSON.stringify(limits);
    if (text !== this.#texts.get("limits")) this.#texts.put("limits", text, null);
  }

  protected tidy(): undefined {}
}
