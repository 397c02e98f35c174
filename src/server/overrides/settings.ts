import { retryable } from "cloudflare:durable-objects";
import type { Controls, Override } from "../../engine/checks/controls.ts";
import { canonicalJson, stringifyJson } from "../../values/json.ts";
import { parseJsonOrThrow } from "../../values/parse-json.ts";
import type { AuditedChange } from "../parameters/routes.ts";
import type { Env } from "../platform/env.ts";
import { SqlObject } from "../platform/sql-object.ts";
import { TEXTS_TABLE, TEXTS_TO_FORMAT_4, Texts } from "../platform/texts.ts";

export const MAX_OVERRIDES = 200;
const MAX_LISTED = 1_000;
/** Their values are up to 64 KiB each. */
const MAX_LISTED_CHANGES = 200;

export interface Ending {
  by: string;
  at: string;
  reason?: string | undefined;
}

/** An override with its audit trail. None is ever deleted. */
export type AuditedOverride = Override & { by: string; at: string; ended?: Ending };

const parseOverride = (json: string): AuditedOverride => parseJsonOrThrow(json) as unknown as AuditedOverride;

/** Overrides that share this say something about the same matter, so only the latest stands. */
function matterOf(override: AuditedOverride): string {
  if (override.action === "exempt") return canonicalJson([override.rule, "exempt", override.match]);
  return canonicalJson(override.action === "limit" ? [override.rule, "limit", override.group] : [override.rule]);
}

function end(sql: SqlStorage, override: AuditedOverride, ended: Ending): string {
  const json = stringifyJson({ ended, ...override });
  sql.exec("UPDATE overrides SET json = ?, until = 0 WHERE id = ?", json, override.id);
  return json;
}

const replacedBy = ({ by, at, id }: AuditedOverride): Ending => ({ by, at, reason: `Replaced by ${id}.` });

/** Earlier formats let an override come back when a later one on the same matter ran out. */
function endReplaced(sql: SqlStorage): void {
  const latest = new Map<string, AuditedOverride>();
  for (const { json } of sql
    .exec<{ json: string }>("SELECT json FROM overrides WHERE until > 0 ORDER BY position")
    .toArray()) {
    const override = parseOverride(json);
    const earlier = latest.get(matterOf(override));
    if (earlier && earlier.expiresMs > Date.parse(override.at)) end(sql, earlier, replacedBy(override));
    latest.set(matterOf(override), override);
  }
}

const MIGRATIONS = [
  `CREATE TABLE overrides (position INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL UNIQUE, json TEXT NOT NULL, until INTEGER NOT NULL);
   ${TEXTS_TABLE}`,
  (sql: SqlStorage): void => {
    sql.exec(`CREATE TABLE parameter_changes (position INTEGER PRIMARY KEY AUTOINCREMENT, json TEXT NOT NULL);
      CREATE TABLE parameters (name TEXT PRIMARY KEY, json TEXT NOT NULL, has_value INTEGER NOT NULL);
      ${TEXTS_TO_FORMAT_4}`);
    endReplaced(sql);
  },
];

/**
 * What steers one tenant's contract. Apart from its statistics, so that a busy dashboard never delays a verdict.
 * @example export * from "assay-gate/objects";
 */
export class Settings extends SqlObject {
  readonly #texts = new Texts(this.ctx.storage.sql, this.pruneAfter);

  static {
    const { controls, audit, setLimits, parameterChanges } = Settings.prototype;
    retryable(controls, audit, setLimits, parameterChanges);
  }

  constructor(state: DurableObjectState, env: Env) {
    super(state, env, MIGRATIONS);
  }

  #jsonOf(query: string, ...bindings: unknown[]): string[] {
    return this.rows<{ json: string }>(query, ...bindings).map(({ json }) => json);
  }

  #active(): string[] {
    return this.#jsonOf("SELECT json FROM overrides WHERE until > ? ORDER BY position", Date.now());
  }

  /** `Controls`, as JSON text. */
  controls(): string {
    const changed = this.#jsonOf("SELECT json_quote(name) || ':' || json AS json FROM parameters WHERE has_value");
    const parameters = changed.length > 0 ? `,"parameters":{${changed.join()}}` : "";
    return `{"overrides":[${this.#active().join()}],"limits":${this.#texts.get("limits") ?? "{}"}${parameters}}`;
  }

  /** Every override as JSON text, newest first. */
  audit(): string[] {
    return this.#jsonOf("SELECT json FROM overrides ORDER BY position DESC LIMIT ?", MAX_LISTED);
  }

  /** Gives the override that then stands, which for a repeat is the first. Undefined if too many are active. */
  add(json: string): string | undefined {
    const override = parseOverride(json);
    const active = this.#active().map(parseOverride);
    const earlier = active.find((each) => matterOf(each) === matterOf(override));
    if (earlier && isRepeat(earlier, override)) return stringifyJson(earlier);
    if (!earlier && active.length >= MAX_OVERRIDES) return undefined;
    if (earlier) end(this.ctx.storage.sql, earlier, replacedBy(override));
    this.run("INSERT INTO overrides VALUES (NULL, ?, ?, ?)", override.id, json, override.expiresMs);
    return json;
  }

  end(id: string, ended: Ending): string | undefined {
    const [json] = this.#jsonOf("SELECT json FROM overrides WHERE id = ?", id);
    return json && end(this.ctx.storage.sql, parseOverride(json), ended);
  }

  /** Takes an `AuditedChange` as JSON text, and gives the one that then stands, which for a repeat is the first. */
  setParameter(json: string): string {
    const change = parseJsonOrThrow(json) as AuditedChange;
    const [latest] = this.#jsonOf("SELECT json FROM parameters WHERE name = ?", change.parameter);
    if (latest && isRepeat(parseJsonOrThrow(latest) as AuditedChange, change)) return latest;
    this.run("INSERT INTO parameter_changes VALUES (NULL, ?)", json);
    this.run(
      "INSERT OR REPLACE INTO parameters VALUES (?, ?, ?)",
      change.parameter,
      json,
      change.value === undefined ? 0 : 1,
    );
    return json;
  }

  /** Newest first. */
  parameterChanges(): string[] {
    return this.#jsonOf("SELECT json FROM parameter_changes ORDER BY position DESC LIMIT ?", MAX_LISTED_CHANGES);
  }

  setLimits(limits: Controls["limits"]): void {
    const text = JSON.stringify(limits);
    if (text !== this.#texts.get("limits")) this.#texts.put("limits", text, null);
  }

  protected tidy(): undefined {}
}

/** The same change, sent again after a lost reply. */
function isRepeat(earlier: object, later: object): boolean {
  const gist = (change: object): string => canonicalJson({ ...change, id: undefined, at: undefined });
  return gist(earlier) === gist(later);
}
