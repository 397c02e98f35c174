import type { KeptHold } from "../../engine/operation/holds.ts";
import type { ClaimStatus, NamedClaim } from "../../engine/verdict/verdict.ts";
import { isoTime } from "../../values/time.ts";

/** A row of a ledger's `claims`. Times are in milliseconds, and lists and values are JSON text. */
export type StoredClaim = {
  key: string;
  /** The id of the verdict that took it. */
  token: string;
  status: ClaimStatus;
  created: number;
  /** `KeptHold`s. */
  holds: string;
  retention: number | null;
  expires: number | null;
  settled: number | null;
  outcome: string | null;
  // Claims of formats 1 and 2 have none of the rest.
  /** With its version. */
  contract: string | null;
  caller: string | null;
  value: string | null;
  /** Where its value is kept instead. */
  shelf: number | null;
  /** Its other keys, and its likenesses. */
  aliases: string | null;
  /** The key of the subject whose content it holds. */
  subject: string | null;
};

/** In the order of the table's columns. */
export const CLAIM_COLUMNS = [
  "key",
  "token",
  "status",
  "created",
  "holds",
  "retention",
  "expires",
  "settled",
  "outcome",
  "contract",
  "caller",
  "value",
  "shelf",
  "aliases",
  "subject",
] as const;

/** How many claims one finding names. */
export const MAX_NAMED_CLAIMS = 20;

export const keptHoldsOf = (claim: StoredClaim): KeptHold[] => JSON.parse(claim.holds);

/** A claim as a finding names it. With a balance, also what it holds of that. */
export function named(claim: StoredClaim, balance?: string): NamedClaim {
  const { key, token, status, created, settled } = claim;
  const hold = balance === undefined ? undefined : keptHoldsOf(claim).find((each) => each.balance === balance);
  return {
    key,
    verdictId: token,
    status,
    createdAt: isoTime(created),
    settledAt: settled === null ? undefined : isoTime(settled),
    amount: hold?.isPrivate ? undefined : hold?.amount,
  };
}
