import type { Difference } from "../../values/differences.ts";
import { DAY } from "../../values/time.ts";
import type { Attempt } from "../claims/acceptances.ts";
import type { Gist } from "./gist.ts";

// What a Worker and the object of reviews say to each other.

/** A pending review is kept until it is decided, and a decided one this long. */
export const RETENTION_MS = 90 * DAY;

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
  gist: Gist;
  request: string;
  verdict: string;
  /** The key of the subject whose content it holds. */
  subject: string | undefined;
  /** Its line for the record. */
  entry: string | undefined;
  /** For an agent's call: a hash that every repeat of it shares. */
  call: string | undefined;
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
  /** How a correction differs from the model's output. */
  changes?: Difference[] | undefined;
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
  gist: Gist | undefined;
}

export interface ReviewSearch {
  status: ReviewStatus;
  /** A name without its version. */
  contract?: string | undefined;
  /** A review must have all of its words. */
  search?: string | undefined;
  after: number;
  limit: number;
}

export interface FoundReviews {
  page: ReviewSummary[];
  /** By contract, whichever of them was asked for. */
  counts: Record<string, number>;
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
  /** The record's line for an approval that took no claim. */
  entry?: string | undefined;
  /** The key of whom the output that was tried is about. */
  subject?: string | undefined;
  /** For an agent's call: the hash of the call that may now run, and its `Grant` as JSON. */
  granted?: { call: string; grant: string };
}

/** An attempt at an agent's call that may have a review. */
export interface FollowedCall {
  call: string;
  /** The id of this attempt's verdict. */
  attempt: string;
  /** An earlier attempt whose claim was released, and which so has not used its approval. */
  released: string | undefined;
}

export interface CallStanding {
  id: string;
  /** "corrected" means that the reviewer has approved another call in its place. */
  status: ReviewStatus | "corrected";
  grant?: string | undefined;
}

/** The id of the verdict that accepts a review. Every attempt shares it, so at most one can claim. */
export const acceptanceId = (reviewId: string): string => `${reviewId}-reviewed`;
