import type { Contract, ValueOf } from "../contract/contract.ts";
import type { Verdict } from "../engine/verdict/verdict.ts";
import type { ListQuery } from "../server/claims/list-claims.ts";
import type { Claim } from "../server/claims/present.ts";
import type { ClaimList } from "../server/claims/routes.ts";
import type { Review } from "../server/reviews/routes.ts";
import { type ContractClient, contractClient } from "./contract-client.ts";
import { type Connection, type Sending, send } from "./transport.ts";

export type { Asked, Prompting } from "../engine/answer/reask.ts";
export type { Accepted, Finding, Stopped, Verdict } from "../engine/verdict/verdict.ts";
export { ExactNumber, stringifyJson } from "../values/json.ts";
export type { AskOptions, ContractClient } from "./contract-client.ts";
export { type Connection, GateError } from "./transport.ts";
export type { Claim, ClaimList, Review };

/** A verdict, or the `assay` field of a proxied response. */
type Claimed = Pick<Verdict, "claim" | "decision">;

/**
 * A gate's routes as methods. `createClient` makes one.
 *
 * @example
 * async function payOut(gate: Client, verdict: Accepted<unknown>) {
 *   const paymentId = await pay(verdict.value);
 *   await gate.complete(verdict, { outcome: { paymentId } });
 * }
 */
export interface Client {
  /** `contract<typeof refund>("refund")` types the value without putting the contract in your bundle. */
  contract<C extends Contract = Contract>(contract: C | string): ContractClient<ValueOf<C>>;
  getClaim(key: string): Promise<Claim>;
  /** A page of claims, oldest first. */
  listClaims(filter?: Partial<ListQuery>): Promise<ClaimList>;
  /** The action was carried out. */
  complete(verdict: Claimed, details?: { outcome?: unknown; balanceUpdated?: boolean }): Promise<Claim>;
  /** The action did not happen, so the operation may be accepted again. */
  release(verdict: Claimed, details?: { outcome?: unknown; reversed?: boolean }): Promise<Claim>;
  getReview(id: string): Promise<Review>;
  /** Any other route. */
  send<Answer = unknown>(method: string, path: string, sending?: Sending): Promise<Answer>;
}

function queryOf(filter: object): URLSearchParams {
  const given = Object.entries(filter).filter(([, value]) => value !== undefined);
  return new URLSearchParams(given.map(([name, value]): [string, string] => [name, String(value)]));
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

/**
 * Makes a client for a running gate. It tries again where that is safe.
 *
 * @example
 * const gate = createClient({ url: "https://gate.example.com", key: env.ASSAY_KEY });
 * const verdict = await gate.contract("any-json").validate({ output: '{"total": 19}' });
 */
export function createClient(connection: Connection): Client {
  return {
    contract: (contract) =>
      contractClient(connection, typeof contract === "string" ? contract : `${contract.name}@${contract.version}`),
    getClaim: (key) => send(connection, "GET", `/v1/claims/${encodeURIComponent(key)}`),
    listClaims: (filter = {}) => send(connection, "GET", `/v1/claims?${queryOf(filter)}`),
    complete: (verdict, details) => settle(connection, "complete", verdict, details),
    release: (verdict, details) => settle(connection, "release", verdict, details),
    getReview: (id) => send(connection, "GET", `/v1/reviews/${encodeURIComponent(id)}`),
    send: (method, path, sending) => send(connection, method, path, sending),
  };
}
