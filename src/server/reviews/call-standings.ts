import { DAY } from "../../values/time.ts";
import type { Texts } from "../platform/texts.ts";
import type { CallStanding, FollowedCall, ReviewStatus } from "./stored-review.ts";
import { RETENTION_MS } from "./stored-review.ts";

/** An agent that sends a rejected or corrected call again is refused this long, and then gets a new review. */
const REFUSAL_BINDS_MS = DAY;
const APPROVAL_LASTS_MS = 7 * DAY;

type Row = { id: string; status: ReviewStatus; approved_call: string | null; expires: number | null };

/** The least `expires` of a review that was decided within this time. */
const decidedWithin = (ms: number): number => Date.now() - ms + RETENTION_MS;

/** What reviews say of agents' calls. It runs inside the object of reviews. */
export class CallStandings {
  readonly #sql: SqlStorage;
  readonly #texts: Texts;

  constructor(sql: SqlStorage, texts: Texts) {
    this.#sql = sql;
    this.#texts = texts;
  }

  /** An approval is handed to one attempt only. */
  follow(followed: FollowedCall): CallStanding | undefined {
    return this.#takeApproval(followed) ?? this.latest(followed.call);
  }

  /** A rejection or a correction binds even a call that no longer escalates. */
  refusal(followed: FollowedCall): CallStanding | undefined {
    const standing = this.latest(followed.call);
    const isRefused = standing !== undefined && standing.status !== "pending";
    return isRefused && this.#approvalFor(followed) === undefined ? standing : undefined;
  }

  #takeApproval(followed: FollowedCall): CallStanding | undefined {
    const id = this.#approvalFor(followed);
    if (id === undefined) return undefined;
    this.#sql.exec("UPDATE reviews SET handed_to = ? WHERE id = ?", followed.attempt, id);
    return this.#withGrant(id, "approved");
  }

  #approvalFor({ call, attempt, released }: FollowedCall): string | undefined {
    const query = `SELECT id FROM reviews WHERE approved_call = ? AND expires > ? AND coalesce(handed_to, ?3) IN (?3, ?4)
      ORDER BY handed_to IS ?3 DESC, position LIMIT 1`;
    const values = [call, decidedWithin(APPROVAL_LASTS_MS), attempt, released ?? attempt];
    return this.#sql.exec<Pick<Row, "id">>(query, ...values).toArray()[0]?.id;
  }

  /** The call's newest review, if it still holds the call back. */
  latest(call: string): CallStanding | undefined {
    const query =
      "SELECT id, status, approved_call, expires FROM reviews WHERE call = ? ORDER BY position DESC LIMIT 1";
    const [row] = this.#sql.exec<Row>(query, call).toArray();
    if (row?.status === "pending") return { id: row.id, status: "pending" };
    if (!row || (row.expires ?? 0) <= decidedWithin(REFUSAL_BINDS_MS)) return undefined;
    if (row.status === "rejected") return { id: row.id, status: "rejected" };
    return row.approved_call === call ? undefined : this.#withGrant(row.id, "corrected");
  }

  /** Erasure takes the grant away. */
  #withGrant(id: string, status: CallStanding["status"]): CallStanding | undefined {
    const grant = this.#texts.get(`${id}:grant`);
    return grant === undefined ? undefined : { id, status, grant };
  }

  takeBack(id: string, attempt: string): void {
    this.#sql.exec("UPDATE reviews SET handed_to = NULL WHERE id = ? AND handed_to = ?", id, attempt);
  }
}
