import { distinctBy } from "../../values/collections.ts";
import type { Target } from "../erasure/target.ts";
import type { Row } from "../platform/bulk.ts";
import { replaceRows, selectColumn } from "../platform/bulk.ts";
import { JournaledTable } from "../platform/journaled-table.ts";
import { Shelves } from "./shelves.ts";
import type { StoredClaim } from "./stored-claim.ts";
import { CLAIM_COLUMNS, keptHoldsOf } from "./stored-claim.ts";

export const ALIASES_TABLE =
  "CREATE TABLE aliases (alias TEXT, created INTEGER, claim TEXT, PRIMARY KEY (alias, created, claim)) WITHOUT ROWID;";

const aliasesOf = ({ aliases }: StoredClaim): string[] => (aliases === null ? [] : JSON.parse(aliases));

/** One ledger's claims, by their keys and by their aliases. */
export class Claims {
  readonly table: JournaledTable<StoredClaim>;
  readonly shelves: Shelves;
  readonly #added: StoredClaim[] = [];
  readonly #sql: SqlStorage;
  readonly #pruneAfter: (expires: number) => void;

  constructor(sql: SqlStorage, pruneAfter: (expires: number) => void) {
    this.table = new JournaledTable<StoredClaim>(sql, "claims", CLAIM_COLUMNS);
    this.shelves = new Shelves(sql);
    this.#sql = sql;
    this.#pruneAfter = pruneAfter;
  }

  find(key: string, now: number): StoredClaim | undefined {
    const claim = this.table.get(key);
    return claim && (claim.expires ?? Infinity) > now ? claim : undefined;
  }

  /** The claim under this key, unless it was released. */
  standing(key: string, now: number): StoredClaim | undefined {
    const claim = this.find(key, now);
    return claim?.status === "released" ? undefined : claim;
  }

  /** The standing claims that have one of these aliases, the newest first. */
  withAlias(aliases: string[], now: number, limit: number): StoredClaim[] {
    if (aliases.length === 0) return [];
    const query = "SELECT value FROM json_each(?) WHERE EXISTS (SELECT 1 FROM aliases WHERE alias = value)";
    const stored = this.#sql.exec<{ value: string }>(query, JSON.stringify(aliases)).toArray();
    const claims = stored.flatMap(({ value }) => this.#withOne(value, now, limit));
    const distinct = distinctBy(claims, ({ key }) => key);
    return distinct.sort((a, b) => b.created - a.created).slice(0, limit);
  }

  #withOne(alias: string, now: number, limit: number): StoredClaim[] {
    const found: StoredClaim[] = [];
    const query = "SELECT claim FROM aliases WHERE alias = ? ORDER BY created DESC LIMIT ? OFFSET ?";
    // Claims that have expired keep their aliases until they are pruned.
    for (let offset = 0; found.length < limit; offset += limit) {
      const rows = this.#sql.exec<{ claim: string }>(query, alias, limit, offset).toArray();
      found.push(...rows.flatMap(({ claim }) => this.standing(claim, now) ?? []));
      if (rows.length < limit) break;
    }
    return found;
  }

  /** It may take the place of a claim that was released or has expired. */
  add(claim: StoredClaim): void {
    const replaced = this.table.get(claim.key);
    if (replaced) this.#dropAliases(replaced);
    if (replaced?.shelf) this.shelves.remove(replaced.shelf, [replaced.key]);
    const rows = aliasesOf(claim).map((alias): Row => [alias, claim.created, claim.key]);
    replaceRows(this.#sql, "aliases", rows);
    this.update(claim);
    this.#added.push(claim);
  }

  /** For the end of a commit that has added claims. */
  shelveAdded(): void {
    for (const claim of this.shelves.shelve(this.#added.splice(0))) this.table.put(claim);
  }

  update(claim: StoredClaim): void {
    this.table.put(claim);
    if (claim.status === "released") this.#dropAliases(claim);
    if (claim.expires !== null) this.#pruneAfter(claim.expires);
  }

  #dropAliases(claim: StoredClaim): void {
    for (const alias of aliasesOf(claim)) {
      this.#sql.exec(
        "DELETE FROM aliases WHERE alias = ? AND created = ? AND claim = ?",
        alias,
        claim.created,
        claim.key,
      );
    }
  }

  /** Keeps only what stops a repeat and what a balance needs. The journal must be filed. Gives how many had content. */
  erase({ subjects, verdictIds, claimKeys }: Target): number {
    const bySubject = selectColumn(this.#sql, "SELECT key FROM claims WHERE subject = ?", subjects);
    const byToken =
      claimKeys ??
      selectColumn(this.#sql, "SELECT key FROM claims WHERE token IN (SELECT value FROM json_each(?))", [
        JSON.stringify(verdictIds),
      ]);
    const isMeant = ({ subject, token }: StoredClaim): boolean =>
      subjects.includes(subject ?? "") || verdictIds.includes(token);
    const claims = [...bySubject, ...byToken].flatMap((key) => this.table.get(key) ?? []).filter(isMeant);
    for (const claim of claims) {
      if (claim.shelf !== null) this.shelves.remove(claim.shelf, [claim.key]);
      const holds = JSON.stringify(keptHoldsOf(claim).map((hold) => ({ ...hold, owner: undefined })));
      // Its subject stays, since the outcome of a claim that is still open comes later.
      this.table.put({ ...claim, holds, value: null, shelf: null, outcome: null });
    }
    return claims.filter(({ value, shelf, outcome }) => (value ?? shelf ?? outcome) !== null).length;
  }

  /** For just before the expired claims themselves are deleted. */
  dropPartsOfExpired(now: number): void {
    const shelved =
      "SELECT shelf, json_group_array(key) FROM claims WHERE expires <= ? AND shelf IS NOT NULL GROUP BY shelf";
    for (const [shelf, keys] of [...this.#sql.exec(shelved, now).raw<[number, string]>()]) {
      this.shelves.remove(shelf, JSON.parse(keys));
    }
    const expired = "SELECT each.value, created, claims.key FROM claims, json_each(aliases) AS each WHERE expires <= ?";
    this.#sql.exec(`DELETE FROM aliases WHERE (alias, created, claim) IN (${expired})`, now);
  }
}
