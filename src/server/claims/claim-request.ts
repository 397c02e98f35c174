import type { Hold } from "../../engine/operation/holds.ts";
import type { NamedClaim } from "../../engine/verdict/verdict.ts";
import type { Acceptance } from "./acceptances.ts";
import type { BalanceQuery } from "./balances.ts";
import type { Filing } from "./filed-shapes.ts";

// What a Worker and a ledger say to each other about an operation.

/** The holds on a balance that a former key filed in another ledger. */
export interface FormerBurden {
  certain: string;
  doubtful: string;
}

export interface ClaimTerms {
  /** With its version. */
  contract: string;
  caller: string;
  /** As JSON text. */
  value: string | null;
  subject: string | undefined;
  /** Its line for the record. */
  entry: string | undefined;
  holds: (Hold & { former?: FormerBurden })[];
  retentionMs: number | null;
  filing: Filing;
  /** The verdict ids of similar claims that a reviewer has seen. */
  seenAlike?: string[];
  /** Those of the output before its correction, which may be sent again. */
  otherLikenesses?: string[];
  /** Kept with the claim, so that a retry can recover it. */
  acceptance?: Acceptance;
}

export interface ClaimRequest {
  key: string;
  aliases: string[];
  likenesses: string[];
  /** Similar claims that a former key filed in another ledger. */
  formerlyAlike?: NamedClaim[];
  /** The verdict's id. A repeated call with the same token finds its own claim. */
  token: string;
  /** Its attempt's, if it has one. */
  name?: string | undefined;
  /** Without terms, the ledger only says whether the operation, or one like it, was claimed. */
  terms?: ClaimTerms;
}

/** A hold that does not fit, or may not. */
export interface Shortfall {
  holdIndex: number;
  available: string;
  claims: NamedClaim[];
}

export type ClaimResult =
  /** "superseded": a later attempt has taken over. "retired": a later deploy keys this operation differently. */
  | { result: "claimed" | "unclaimed" | "superseded" | "retired" }
  | { result: "duplicate"; claim: NamedClaim }
  | ({ result: "overspent" } & Shortfall)
  | { result: "doubtful"; alike: NamedClaim[]; shortfalls: Shortfall[] };

/** What a ledger has of an operation under its former keys. */
export interface FormerQuery {
  keys: string[];
  likenesses: string[];
  balances: BalanceQuery[];
  /** The former shapes. No claim may be filed in them any more, or this answer could go stale. */
  retires: Filing;
}

export interface FormerAnswer {
  duplicate: NamedClaim | undefined;
  alike: NamedClaim[];
  burdens: (FormerBurden & { certainClaims: NamedClaim[]; doubtfulClaims: NamedClaim[] })[];
}

export interface Settlement {
  status: "completed" | "released";
  token: string;
  outcome: string | null;
  balanceUpdated?: boolean;
  /** Release a claim that was completed, because its action has been undone. */
  reversed?: boolean;
}
