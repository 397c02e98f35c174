import type { Verdict } from "../engine/verdict/verdict.ts";
import type { Claim } from "../server/claims/present.ts";
import type { Connection } from "./transport.ts";
import { send } from "./transport.ts";

/** A verdict, or the `assay` field of a proxied response, or one of its calls. */
type Claimed = Partial<Pick<Verdict, "claim" | "decision">>;

export interface Settling {
  /** The action was carried out. */
  complete(verdict: Claimed, details?: { outcome?: unknown; balanceUpdated?: boolean }): Promise<Claim>;
  /** The action did not happen, so the operation may be accepted again. */
  release(verdict: Claimed, details?: { outcome?: unknown; reversed?: boolean }): Promise<Claim>;
}

async function settle(
  connection: Connection,
  action: "complete" | "release",
  { claim, decision }: Claimed,
  details: object | undefined,
): Promise<Claim> {
  // A DUPLICATE names the first verdict's claim, which is not this caller's to settle.
  if (!claim || (decision !== "PASS" && decision !== "REPAIR")) {
    throw new TypeError("Only an accepted verdict with a claim can be completed or released.");
  }
  const path = `/v1/claims/${encodeURIComponent(claim.key)}/${action}`;
  return send(connection, "POST", path, { body: { ...details, verdictId: claim.verdictId }, isRepeatable: true });
}

export function settling(connection: Connection): Settling {
  return {
    complete: (verdict, details) => settle(connection, "complete", verdict, details),
    release: (verdict, details) => settle(connection, "release", verdict, details),
  };
}
