import type { Contract, ValueOf } from "../contract/contract.ts";
import type { Served } from "../contract/toolset.ts";
import type { VerdictOf } from "../engine/verdict/verdict.ts";
import type { ListQuery } from "../server/claims/list-claims.ts";
import type { Claim } from "../server/claims/present.ts";
import type { ClaimList } from "../server/claims/routes.ts";
import type { Review } from "../server/reviews/routes.ts";
import { type ContractClient, contractClient } from "./contract-client.ts";
import type { Settling } from "./settle.ts";
import { settling } from "./settle.ts";
import { type Connection, type Sending, send } from "./transport.ts";

export type { Asked, Prompting } from "../engine/answer/reask.ts";
export type { StepSummary } from "../engine/turn/step.ts";
export type { Accepted, CallVerdict, Finding, Stopped, TurnVerdict, Verdict } from "../engine/verdict/verdict.ts";
export { ExactNumber, stringifyJson } from "../values/json.ts";
export type { AskOptions, ContractClient } from "./contract-client.ts";
export { CallStoppedError, type GuardOptions, guard, NotCarriedOut, type Occasion } from "./guard.ts";
export { type Connection, GateError } from "./transport.ts";
export type { Claim, ClaimList, Review };

/**
 * A gate's routes as methods. `createClient` makes one.
 *
 * @example
 * async function payOut(gate: Client, verdict: Accepted<unknown>) {
 *   const paymentId = await pay(verdict.value);
 *   await gate.complete(verdict, { outcome: { paymentId } });
 * }
 */
export interface Client extends Settling {
  /** `contract<typeof refund>("refund")` types the value without putting the contract in your bundle. */
  contract<C extends Served = Contract>(contract: C | string): ContractClient<ValueOf<C>, VerdictOf<C>>;
  getClaim(key: string): Promise<Claim>;
  /** A page of claims, oldest first. */
  listClaims(filter?: Partial<ListQuery>): Promise<ClaimList>;
  getReview(id: string): Promise<Review>;
  /** Any other route. */
  send<Answer = unknown>(method: string, path: string, sending?: Sending): Promise<Answer>;
}

function queryOf(filter: object): URLSearchParams {
  const given = Object.entries(filter).filter(([, value]) => value !== undefined);
  return new URLSearchParams(given.map(([name, value]): [string, string] => [name, String(value)]));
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
      contractClient(
        connection,
        typeof contract === "string" ? contract : `${contract.name}@${contract.version}`,
      ) as never,
    getClaim: (key) => send(connection, "GET", `/v1/claims/${encodeURIComponent(key)}`),
    listClaims: (filter = {}) => send(connection, "GET", `/v1/claims?${queryOf(filter)}`),
    ...settling(connection),
    getReview: (id) => send(connection, "GET", `/v1/reviews/${encodeURIComponent(id)}`),
    send: (method, path, sending) => send(connection, method, path, sending),
  };
}
