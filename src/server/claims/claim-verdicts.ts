import type { Contract } from "../../contract/contract.ts";
import {
  balanceInDoubt,
  claimEnded,
  duplicate,
  insufficientBalance,
  possibleDuplicate,
} from "../../engine/operation/findings.ts";
import type { PlacedHold } from "../../engine/operation/holds.ts";
import type { Operation } from "../../engine/operation/operation.ts";
import { hidePrivateInFindings } from "../../engine/verdict/privacy.ts";
import type { NamedClaim, Verdict } from "../../engine/verdict/verdict.ts";
import { isAccepted, stoppedBy } from "../../engine/verdict/verdict.ts";
import { Problem } from "../../values/problem.ts";
import { mapSome } from "../platform/batch.ts";
import type { Access } from "../platform/env.ts";
import type { ClaimResult, Shortfall } from "./claim-request.ts";
import { findClaims } from "./ledger-calls.ts";
import type { Past } from "./look-back.ts";
import type { StoredClaim } from "./stored-claim.ts";
import { MAX_NAMED_CLAIMS, named } from "./stored-claim.ts";

export function withOpenClaim(verdict: Verdict, key: string): Verdict {
  return { ...verdict, claim: { key, verdictId: verdict.id, status: "open" } };
}

function asDuplicateOf(verdict: Verdict, { key, verdictId, status }: NonNullable<Verdict["claim"]>): Verdict {
  return { ...stoppedBy(verdict, [duplicate(verdictId)]), claim: { key, verdictId, status } };
}

/** The verdict with what the ledger answered. */
export function verdictAfter(
  contract: Contract,
  verdict: Verdict,
  operation: Operation,
  answer: ClaimResult,
  past: Past,
): Verdict {
  const holdAt = (index: number): PlacedHold => operation.holds[index] as PlacedHold;
  const withFormer = ({ holdIndex, claims }: Shortfall, which: "certainClaims" | "doubtfulClaims"): NamedClaim[] => {
    const former = past.burdens.get(holdIndex)?.flatMap((burden) => burden[which]) ?? [];
    return [...claims, ...former].slice(0, MAX_NAMED_CLAIMS);
  };

  switch (answer.result) {
    case "claimed":
      return withOpenClaim(verdict, operation.key);
    case "duplicate":
      return asDuplicateOf(verdict, answer.claim);
    case "overspent": {
      const finding = insufficientBalance(
        holdAt(answer.holdIndex),
        answer.available,
        withFormer(answer, "certainClaims"),
      );
      return stoppedBy(verdict, hidePrivateInFindings(contract, [finding]));
    }
    case "doubtful": {
      const likeness = answer.alike.length > 0 ? [possibleDuplicate(answer.alike)] : [];
      const doubts = answer.shortfalls.map((shortfall) =>
        balanceInDoubt(holdAt(shortfall.holdIndex), shortfall.available, withFormer(shortfall, "doubtfulClaims")),
      );
      return stoppedBy(verdict, hidePrivateInFindings(contract, [...likeness, ...doubts]));
    }
    default:
      return verdict;
  }
}

type Claimed = Verdict & { claim: NonNullable<Verdict["claim"]> };

const hasClaim = (reply: Verdict | Problem): reply is Claimed =>
  !(reply instanceof Problem) && reply.claim !== undefined;

/** Stored verdicts as they stand now. One is only still an acceptance while its claim is open and its own. */
export function bringUpToDate(access: Access, replies: (Verdict | Problem)[]): Promise<(Verdict | Problem)[]> {
  return mapSome(replies, hasClaim, async (verdicts) => {
    const keys = verdicts.map(({ claim }) => claim.key);
    const claims = await findClaims(access, keys);
    return verdicts.map((verdict, index) => {
      const claim = claims[index];
      return claim instanceof Problem ? claim : asOfNow(verdict, claim);
    });
  });
}

function asOfNow(verdict: Claimed, stored: StoredClaim | undefined): Verdict {
  const isSameClaim = stored?.token === verdict.claim.verdictId;
  const claim = { ...verdict.claim, status: isSameClaim ? stored.status : "released" };
  if (!isAccepted(verdict) || claim.status === "open") return { ...verdict, claim };
  if (stored && stored.status !== "released") return asDuplicateOf(verdict, named(stored));
  return { ...stoppedBy(verdict, [claimEnded()]), claim };
}
