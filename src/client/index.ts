import type { Contract, ValueOf } from "../contract/contract.ts";
import type { Verdict } from "../engine/verdict/verdict.ts";
import type { Claim } from "../server/claims/routes.ts";
import type { Review } from "../server/reviews/routes.ts";
import { type ContractClient, contractClient } from "./contract-client.ts";
import { type Connection, type Sending, send } from "./transport.ts";

export type { Asked, Prompting } from "../engine/answer/reask.ts";
export type { Accepted, Finding, Stopped, Verdict } from "../engine/verdict/verdict.ts";
export { ExactNumber, stringifyJson } from "../values/json.ts";
export type { AskOptions, ContractClient } from "./contract-client.ts";
export { type Connection, GateError } from "./transport.ts";
export type { Claim, Review };

/** A verdict, or the `assay` field of a proxied response. */
type Claimed = Pick<Verdict, "claim" | "decision">;

export interface Client {
  /** `contract<typeof refund>("refund")` types the value without putting the contract in your bundle. */
  contract<C extends Contract = Contract>(contract: C | string): ContractClient<ValueOf<C>>;
  getClaim(key: string): Promise<Claim>;
  /** The action was carried out. */
  complete(verdict: Claimed, details?: { outcome?: unknown; balanceUpdated?: boolean }): Promise<Claim>;
  /** The action did not happen, so the operation may be accepted again. */
  release(verdict: Claimed, details?: { outcome?: unknown; reversed?: boolean }): Promise<Claim>;
  getReview(id: string): Promise<Review>;
  /** Any other route. */
  send<Answer = unknown>(method: string, path: string, sending?: Sending): Promise<Answer>;
}

export function createClient(connection: Connection): Client {
  const settle =
    (action: string) =>
    async ({ claim, decision }: Claimed, details: object = {}): Promise<Claim> => {
      // A DUPLICATE names the first verdict's claim, which is not this caller's to settle.
      if (!claim || (decision !== "PASS" && decision !== "REPAIR"))
        throw new TypeError("Only an accepted verdict with a claim can be completed or released.");
      const body = { ...details, verdictId: claim.verdictId };
      return send(connection, "POST", `/v1/claims/${encodeURIComponent(claim.key)}/${action}`, {
        body,
        isRepeatable: true,
      });
    };
  return {
    contract: (contract) =>
      contractClient(connection, typeof contract === "string" ? contract : `${contract.name}@${contract.version}`),
    getClaim: (key) => send(connection, "GET", `/v1/claims/${encodeURIComponent(key)}`),
    complete: settle("complete"),
    release: settle("release"),
    getReview: (id) => send(connection, "GET", `/v1/reviews/${encodeURIComponent(id)}`),
    send: (method, path, sending) => send(connection, method, path, sending),
  };
}
