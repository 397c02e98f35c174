import { retryable } from "cloudflare:durable-objects";
import { distinctBy, toList } from "../../values/collections.ts";
import { isoTime } from "../../values/time.ts";
import { eraseVerdictsIn } from "../erasure/stored-verdicts.ts";
import type { Target } from "../erasure/target.ts";
import { callObject } from "../platform/call.ts";
import type { Access, Env } from "../platform/env.ts";
import { Outbox } from "../platform/outbox.ts";
import { SqlObject } from "../platform/sql-object.ts";
import { Texts } from "../platform/texts.ts";
import { fileEntries, filingDue } from "../record/file-entries.ts";
import { callWebhooks } from "../webhooks/webhooks.ts";
import { CallStandings } from "./call-standings.ts";
import { wordsOf } from "./gist.ts";
import { REVIEW_MIGRATIONS } from "./migrations.ts";
import { reviewEventLines } from "./review-events.ts";
import { type ReviewRow, searchReviews, summaryOf } from "./rows.ts";
import type {
  Act,
  ActResult,
  CallStanding,
  FollowedCall,
  FoundReviews,
  Intent,
  Lock,
  NewReview,
  ReviewSearch,
  ReviewSummary,
  StoredReview,
} from "./stored-review.ts";
import { RETENTION_MS } from "./stored-review.ts";

const ERASED = "(erased)";

const MAX_REJECTIONS_SHOWN = 10;

/**
 * A tenant's escalations, and what reviewers made of them.
 * @example export * from "assay-gate/objects";
 */
export class Reviews extends SqlObject {
  readonly #texts = new Texts(this.ctx.storage.sql, this.pruneAfter);
  readonly #calls = new CallStandings(this.ctx.storage.sql, this.#texts);
  readonly #entries = new Outbox(this.ctx.storage.sql, "entries");
  readonly #events = new Outbox(this.ctx.storage.sql, "events");

  static {
    const { add, list, escalations, read, follow, refusals, takeBack, fileEntries, erase, relatives } =
      Reviews.prototype;
    retryable(add, list, escalations, read, follow, refusals, takeBack, fileEntries, erase, relatives);
  }

  constructor(state: DurableObjectState, env: Env) {
    super(state, env, REVIEW_MIGRATIONS);
  }

  #row(id: string): ReviewRow | undefined {
    return this.row<ReviewRow>("SELECT * FROM reviews WHERE id = ?", id);
  }

  /** Gives the id that each is kept under: a call that waits already gets no second review. */
  add(reviews: NewReview[]): string[] {
    return this.atomically(() => reviews.map((review) => this.#waitingAs(review.call) ?? this.#insert(review)));
  }

  #waitingAs(call: string | undefined): string | undefined {
    const standing = call === undefined ? undefined : this.#calls.latest(call);
    return standing?.status === "pending" ? standing.id : undefined;
  }

  #insert(review: NewReview): string {
    const { id, contract, shards, caller, subjects, rules, request, verdict, subject, entry, call = null } = review;
    if (this.#row(id)) return id;
    this.run(
      "INSERT INTO reviews VALUES (NULL, ?, ?, ?, ?, 'pending', ?, '[]', 0, NULL, NULL, 0, NULL, ?, ?, ?, NULL, NULL, ?, ?)",
      id,
      contract,
      shards,
      JSON.stringify(rules),
      Date.now(),
      caller,
      JSON.stringify(subjects),
      call,
      JSON.stringify(review.gist),
      wordsOf(review.gist),
    );
    this.#texts.put(`${id}:request`, request, null, subject);
    this.#texts.put(`${id}:verdict`, verdict, null);
    this.#announce(entry, reviewEventLines(this.stores, id, contract, "pending"));
    return id;
  }

  #announce(entry: string | undefined, events: string[]): void {
    const now = Date.now();
    this.#entries.add([...toList(entry)]);
    this.#events.add(events);
    this.wakeBy(events.length > 0 ? now : filingDue(this.#entries, now));
  }

  follow(calls: FollowedCall[]): (CallStanding | undefined)[] {
    return this.atomically(() => calls.map((call) => this.#calls.follow(call)));
  }

  refusals(calls: FollowedCall[]): (CallStanding | undefined)[] {
    return calls.map((call) => this.#calls.refusal(call));
  }

  /** The approved call was not handed on after all, so another attempt may have it. */
  takeBack(id: string, attempt: string): void {
    this.#calls.takeBack(id, attempt);
  }

  list(search: ReviewSearch): FoundReviews {
    return searchReviews(this.ctx.storage.sql, search);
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
  record(id: string, owner: string, result: ActResult): StoredReview | undefined {
    const { act, status, outcome, tried, entry, granted, subject } = result;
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
      this.#texts.put(`${id}:tried`, tried ?? "", expires, subject);
      if (granted) {
        this.run("UPDATE reviews SET approved_call = ? WHERE id = ?", granted.call, id);
        this.#texts.put(`${id}:grant`, granted.grant, expires);
      }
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
      if (status !== "pending") this.#announce(entry, reviewEventLines(this.stores, id, row.contract, status));
      return this.read(id);
    });
  }

  fileEntries(): Promise<void> {
    return this.#entries.drain((lines) => fileEntries(this.stores, lines));
  }

  #idsOf(subjects: string[]): string[] {
    return this.#texts.namesOf(subjects).map((name) => name.replace(/:\w+$/, ""));
  }

  /** The verdicts that share content with these: a review and the call that it approved, and those that a correction may have given another subject. */
  relatives({ subjects, verdictIds }: Pick<Target, "subjects" | "verdictIds">): string[] {
    const isCorrected = (id: string): boolean => this.#row(id)?.history.includes('"action":"correct"') ?? false;
    const ids = JSON.stringify([...verdictIds, ...this.#idsOf(subjects).filter(isCorrected)]);
    const given = "(SELECT value FROM json_each(?1))";
    const rows = this.rows<{ id: string; handed_to: string | null }>(
      `SELECT id, handed_to FROM reviews WHERE id IN ${given} OR handed_to IN ${given}`,
      ids,
    );
    return rows.flatMap(({ id, handed_to }) => [id, handed_to ?? id]);
  }

  /** A pending review is rejected. Gives how many had content, or nothing while one is being decided and may be about to claim. */
  erase({ subjects, verdictIds, at, by }: Target): number | undefined {
    const ids = [...new Set([...this.#idsOf(subjects), ...verdictIds])];
    const due = ids.flatMap((id) => this.#row(id) ?? []).filter(({ id }) => this.#texts.get(`${id}:request`) !== "{}");
    if (due.some(({ lease_until }) => lease_until > Date.now())) return undefined;
    this.atomically(() => {
      for (const row of due)
        this.#erase(row, { action: "reject", by, at: isoTime(at), reason: ERASED, result: "rejected" });
    });
    return due.length;
  }

  #erase(row: ReviewRow, rejection: Act): void {
    const { id, status } = row;
    const history = summaryOf(row).history.map((act) => ({
      ...act,
      reason: ERASED,
      figures: undefined,
      changes: undefined,
    }));
    // Taking the review from whoever is deciding it keeps them from storing its content again.
    this.run(
      "UPDATE reviews SET history = ?, gist = NULL, words = NULL, intent = NULL, owner = ? WHERE id = ?",
      JSON.stringify(history),
      ERASED,
      id,
    );
    if (status === "pending") this.record(id, ERASED, { act: rejection, status: "rejected" });
    this.#texts.rewrite(`${id}:request`, "{}");
    this.#texts.remove([`${id}:tried`, `${id}:grant`]);
    eraseVerdictsIn(this.#texts, [`${id}:verdict`, `${id}:outcome`]);
  }

  protected async tidy(now: number): Promise<undefined> {
    this.wakeBy(this.prune(now, "reviews", "rejections", "texts"));
    const send = (lines: string[]): Promise<void> =>
      callWebhooks(this.stores, (webhooks) => webhooks.add(lines.map((line) => JSON.parse(line))));
    await Promise.all([this.#events.drain(send), this.fileEntries()]);
  }
}

export function callReviews<Result>(access: Access, call: (reviews: Reviews) => Result): Promise<Awaited<Result>> {
  return callObject(access, access.env.ASSAY_REVIEWS, "reviews", call);
}
