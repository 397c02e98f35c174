import { retryable } from "cloudflare:durable-objects";
import { distinctBy } from "../../values/collections.ts";
import { DAY } from "../../values/time.ts";
import { callObject } from "../platform/call.ts";
import type { Access, Env } from "../platform/env.ts";
import { SqlObject } from "../platform/sql-object.ts";
import { TEXTS_TABLE, Texts } from "../platform/texts.ts";
import type {
  ActResult,
  CallStanding,
  FollowedCall,
  Intent,
  Lock,
  NewReview,
  ReviewStatus,
  ReviewSummary,
  StoredReview,
} from "./stored-review.ts";

const MIGRATIONS = [
  `CREATE TABLE reviews (position INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL UNIQUE, contract TEXT NOT NULL, shards INTEGER NOT NULL,
     rules TEXT NOT NULL, status TEXT NOT NULL, created INTEGER NOT NULL, history TEXT NOT NULL, attempt INTEGER NOT NULL,
     intent TEXT, owner TEXT, lease_until INTEGER NOT NULL, expires INTEGER);
   CREATE INDEX reviews_by_status ON reviews (status, position);
   CREATE INDEX reviews_by_expiry ON reviews (expires) WHERE expires IS NOT NULL;
   ${TEXTS_TABLE}`,
  `ALTER TABLE reviews ADD COLUMN caller TEXT;
   ALTER TABLE reviews ADD COLUMN subjects TEXT NOT NULL DEFAULT '[]';
   CREATE TABLE rejections (subject TEXT, position INTEGER, expires INTEGER NOT NULL, PRIMARY KEY (subject, position)) WITHOUT ROWID;
   CREATE INDEX rejections_by_expiry ON rejections (expires);`,
  `ALTER TABLE reviews ADD COLUMN call TEXT;
   ALTER TABLE reviews ADD COLUMN handed_to TEXT;
   CREATE INDEX reviews_by_call ON reviews (call, position) WHERE call IS NOT NULL;`,
];

/** A pending review is kept until it is decided, and a decided one this long. */
const RETENTION_MS = 90 * DAY;

/** An agent that sends a rejected call again is refused this long, and then gets a new review. */
const REJECTION_BINDS_MS = DAY;

const MAX_REJECTIONS_SHOWN = 10;

type ReviewRow = Omit<ReviewSummary, "rules" | "history"> & {
  rules: string;
  history: string;
  attempt: number;
  intent: string | null;
  owner: string | null;
  lease_until: number;
  caller: string | null;
  subjects: string;
  handed_to: string | null;
  expires: number | null;
};

function summaryOf({ position, id, contract, shards, rules, status, created, history }: ReviewRow): ReviewSummary {
  return { position, id, contract, shards, status, created, rules: JSON.parse(rules), history: JSON.parse(history) };
}

/**
 * A tenant's escalations, and what reviewers made of them.
 * @example export { AssayReviews } from "assay-gate/worker";
 */
export class Reviews extends SqlObject {
  readonly #texts = new Texts(this.ctx.storage.sql, this.pruneAfter);

  static {
    retryable(
      Reviews.prototype.add,
      Reviews.prototype.list,
      Reviews.prototype.escalations,
      Reviews.prototype.read,
      Reviews.prototype.follow,
      Reviews.prototype.takeBack,
    );
  }

  constructor(state: DurableObjectState, env: Env) {
    super(state, env, MIGRATIONS);
  }

  #row(id: string): ReviewRow | undefined {
    return this.row<ReviewRow>("SELECT * FROM reviews WHERE id = ?", id);
  }

  add(reviews: NewReview[]): void {
    this.atomically(() => {
      for (const review of reviews) this.#insert(review, null);
    });
  }

  #insert({ id, contract, shards, caller, subjects, rules, request, verdict }: NewReview, call: string | null): void {
    if (this.#row(id)) return;
    this.run(
      "INSERT INTO reviews VALUES (NULL, ?, ?, ?, ?, 'pending', ?, '[]', 0, NULL, NULL, 0, NULL, ?, ?, ?, NULL)",
      id,
      contract,
      shards,
      JSON.stringify(rules),
      Date.now(),
      caller,
      JSON.stringify(subjects),
      call,
    );
    this.#texts.put(`${id}:request`, request, null);
    this.#texts.put(`${id}:verdict`, verdict, null);
  }

  /** Where the review of each call stands. An approval is handed to one attempt only. */
  follow(calls: FollowedCall[]): (CallStanding | undefined)[] {
    return this.atomically(() => calls.map((call) => this.#follow(call)));
  }

  #follow({ call, attempt, opening }: FollowedCall): CallStanding | undefined {
    const row = this.row<ReviewRow>("SELECT * FROM reviews WHERE call = ? ORDER BY position DESC LIMIT 1", call);
    if (row && this.#stillStands(row, attempt)) {
      if (row.status !== "approved") return { id: row.id, status: row.status };
      this.run("UPDATE reviews SET handed_to = ? WHERE id = ?", attempt, row.id);
      return { id: row.id, status: row.status, outcome: this.#texts.get(`${row.id}:outcome`) };
    }
    if (!opening) return undefined;
    this.#insert(opening, call);
    return { id: opening.id, status: "pending" };
  }

  #stillStands({ status, handed_to, expires }: ReviewRow, attempt: string): boolean {
    if (status === "approved") return (handed_to ?? attempt) === attempt;
    return status === "pending" || (expires ?? 0) - RETENTION_MS + REJECTION_BINDS_MS > Date.now();
  }

  /** The approved call was not handed on after all, so another attempt may have it. */
  takeBack(id: string, attempt: string): void {
    this.run("UPDATE reviews SET handed_to = NULL WHERE id = ? AND handed_to = ?", id, attempt);
  }

  /** Oldest first. `contract` is a name without its version. */
  list(status: ReviewStatus, contract: string | undefined, after: number, limit: number): ReviewSummary[] {
    const query =
      "SELECT * FROM reviews WHERE status = ? AND position > ? AND instr(contract, ?) = 1 ORDER BY position LIMIT ?";
    return this.rows<ReviewRow>(query, status, after, contract ? `${contract}@` : "", limit).map(summaryOf);
  }

  /** The verdict that opened each of these reviews, where there is one. */
  escalations(ids: string[]): (string | undefined)[] {
    const verdicts = this.#texts.getAll(ids.map((id) => `${id}:verdict`));
    return ids.map((id) => verdicts.get(`${id}:verdict`));
  }

  read(id: string): StoredReview | undefined {
    const row = this.#row(id);
    const text = (part: string): string | undefined => this.#texts.get(`${id}:${part}`);
    return (
      row && {
        ...summaryOf(row),
        request: text("request") ?? "{}",
        verdict: text("verdict") ?? "{}",
        outcome: text("outcome"),
        tried: text("tried"),
        caller: row.caller ?? undefined,
        rejections: this.#rejectionsLike(row),
      }
    );
  }

  #rejectionsLike({ position, subjects }: ReviewRow): ReviewSummary[] {
    const newest = "SELECT position FROM rejections WHERE subject = ? AND position <> ? ORDER BY position DESC LIMIT ?";
    const query = `SELECT * FROM reviews WHERE position IN (${newest})`;
    const rows = (JSON.parse(subjects) as string[]).flatMap((subject) =>
      this.rows<ReviewRow>(query, subject, position, MAX_REJECTIONS_SHOWN),
    );
    const distinct = distinctBy(rows, (row) => row.position);
    return distinct
      .sort((a, b) => b.position - a.position)
      .slice(0, MAX_REJECTIONS_SHOWN)
      .map(summaryOf);
  }

  /** Gives one reviewer the review for a while. */
  lock(id: string, owner: string, leaseMs: number): Lock {
    const row = this.#row(id);
    const review = this.read(id);
    const now = Date.now();
    if (!row || !review) return { state: "missing" };
    if (row.status !== "pending") return { state: "decided" };
    if (row.lease_until > now) return { state: "busy" };
    this.run(
      "UPDATE reviews SET attempt = attempt + 1, owner = ?, lease_until = ? WHERE id = ?",
      owner,
      now + leaseMs,
      id,
    );
    return {
      state: "taken",
      review,
      attempt: { number: row.attempt + 1, keepUntil: now + RETENTION_MS },
      interrupted: JSON.parse(row.intent ?? "null") ?? undefined,
    };
  }

  /** Notes who is about to claim, so that a crash after the claim cannot leave an acceptance that nobody gave. */
  intend(id: string, owner: string, intent: Intent): boolean {
    if (this.#row(id)?.owner !== owner) return false;
    this.run("UPDATE reviews SET intent = ? WHERE id = ?", JSON.stringify(intent), id);
    return true;
  }

  unlock(id: string, owner: string): void {
    this.run("UPDATE reviews SET lease_until = 0 WHERE id = ? AND owner = ?", id, owner);
  }

  /** Records what came of an act. Undefined if another reviewer has taken over. */
  record(id: string, owner: string, { act, status, outcome, tried }: ActResult): StoredReview | undefined {
    return this.atomically(() => {
      const row = this.#row(id);
      if (row?.owner !== owner) return undefined;
      const history = JSON.stringify([...summaryOf(row).history, act]);
      const expires = status === "pending" ? null : Date.now() + RETENTION_MS;
      this.run(
        "UPDATE reviews SET status = ?, history = ?, intent = NULL, owner = NULL, lease_until = 0, expires = ? WHERE id = ?",
        status,
        history,
        expires,
        id,
      );
      this.#texts.put(`${id}:outcome`, outcome ?? "", expires);
      this.#texts.put(`${id}:tried`, tried ?? "", expires);
      const isOutputRefused = status === "rejected" || (status === "approved" && act.action === "correct");
      if (isOutputRefused) {
        this.run(
          "INSERT OR IGNORE INTO rejections SELECT value, ?, ? FROM json_each(?)",
          row.position,
          expires,
          row.subjects,
        );
      }
      this.run("UPDATE texts SET expires = ? WHERE name IN (?, ?)", expires, `${id}:request`, `${id}:verdict`);
      return this.read(id);
    });
  }

  protected tidy(now: number): number | undefined {
    return this.prune(now, "reviews", "rejections", "texts");
  }
}

export function callReviews<Result>(access: Access, call: (reviews: Reviews) => Result): Promise<Awaited<Result>> {
  return callObject(access, access.env.ASSAY_REVIEWS, "reviews", call);
}
