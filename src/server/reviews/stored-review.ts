import type { Attempt } from "../claims/acceptances.ts";

// What a Worker and the object of reviews say to each other.

export type ReviewStatus = "pending" | "approved" | "rejected";

export interface NewReview {
  id: string;
  /** With its version. */
  contract: string;
  /** Of the contract's operation, or 0. */
  shards: number;
  caller: string;
  /** Hashes that a later review of the same thing would share. */
  subjects: string[];
  rules: string[];
  request: string;
  verdict: string;
}

/** Who did what, when and why. */
export interface Act {
  action: "approve" | "correct" | "reject";
  by: string;
  reason: string;
  at: string;
  /** The reviewer's word that the source shows every hold completed by this time. */
  holdsShownThrough?: string;
  /** What they found to be left there, by the balance's id. */
  figures?: Record<string, string>;
  /** What came of it: the review's new status, or the decision that kept it pending. */
  result?: string;
}

export interface ReviewSummary {
  position: number;
  id: string;
  contract: string;
  shards: number;
  rules: string[];
  status: ReviewStatus;
  created: number;
  history: Act[];
}

export interface StoredReview extends ReviewSummary {
  request: string;
  /** The escalation. */
  verdict: string;
  /** The latest verdict of a reviewer's attempt. */
  outcome: string | undefined;
  /** What that attempt was made with: a `Shown`, as JSON. */
  tried: string | undefined;
  /** The name of the key that sent the output. */
  caller: string | undefined;
  /** Other reviews of the same thing that were rejected or corrected, the newest first. */
  rejections: ReviewSummary[];
}

/** An act that is about to claim, and how many shards its ledger has. */
export type Intent = Act & { shards?: number };

export interface TakenLock {
  review: StoredReview;
  attempt: Attempt;
  /** An earlier decision that may have claimed before it broke off. */
  interrupted: Intent | undefined;
}

export type Lock = ({ state: "taken" } & TakenLock) | { state: "missing" | "decided" | "busy" };

export interface ActResult extends Partial<Pick<StoredReview, "outcome" | "tried">> {
  act: Act;
  status: ReviewStatus;
}

/** An agent's call that has, or needs, a review. */
export interface FollowedCall {
  /** A hash that every repeat of the call shares. */
  call: string;
  /** The id of this attempt's verdict. */
  attempt: string;
  /** Opened if no review stands. */
  opening: NewReview | undefined;
}

export interface CallStanding {
  id: string;
  status: ReviewStatus;
  /** The verdict of its approval. */
  outcome?: string | undefined;
}
