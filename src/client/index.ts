import type { Contract, ValueOf } from "../contract/contract.ts";
import type { Served } from "../contract/toolset.ts";
import type { VerdictOf } from "../engine/verdict/verdict.ts";
import type { ListQuery } from "../server/claims/list-claims.ts";
import type { Claim } from "../server/claims/present.ts";
import type { ClaimList } from "../server/claims/routes.ts";
import type { ErasedCounts } from "../server/erasure/erase.ts";
import type { ErasureRequest } from "../server/erasure/routes.ts";
import type { RecordFilter, RecordPage } from "../server/record/list.ts";
import type { RecordEntry } from "../server/record/present.ts";
import type { Review } from "../server/reviews/present.ts";
import { type ContractClient, contractClient } from "./contract-client.ts";
import type { Settling } from "./settle.ts";
import { settling } from "./settle.ts";
import { type Connection, type Sending, send } from "./transport.ts";
import type { Waiting } from "./wait-for-review.ts";
import { waitForReview } from "./wait-for-review.ts";

export type { Asked, Prompting } from "../engine/answer/reask.ts";
export type { StepSummary } from "../engine/turn/step.ts";
export type { Accepted, CallVerdict, Finding, Stopped, TurnVerdict, Verdict } from "../engine/verdict/verdict.ts";
export type { WebhookEvent } from "../server/webhooks/event.ts";
export { ExactNumber, stringifyJson } from "../values/json.ts";
export type { AskOptions, ContractClient } from "./contract-client.ts";
export { CallStoppedError, type GuardOptions, guard, NotCarriedOut, type Occasion } from "./guard.ts";
export { type Connection, GateError } from "./transport.ts";
export { verifyWebhook } from "./webhooks.ts";
export type { Claim, ClaimList, ErasedCounts, RecordEntry, RecordPage, Review };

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
  /** The review once it is decided. It throws a `TimeoutError` if that takes too long. */
  waitForReview(id: string, waiting?: Waiting): Promise<Review>;
  /** An entry of the record. */
  getVerdict(id: string): Promise<RecordEntry>;
  /** A page of the record, newest first. */
  listVerdicts(filter?: Partial<RecordFilter> & { limit?: number }): Promise<RecordPage>;
  /** Needs an admin key. */
  erase(what: ErasureRequest): Promise<ErasedCounts>;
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
  const getReview = (id: string): Promise<Review> => send(connection, "GET", `/v1/reviews/${encodeURIComponent(id)}`);
  return {
    contract: (contract) =>
      contractClient(
        connection,
        typeof contract === "string" ? contract : `${contract.name}@${contract.version}`,
      ) as never,
    getClaim: (key) => send(connection, "GET", `/v1/claims/${encodeURIComponent(key)}`),
    listClaims: (filter = {}) => send(connection, "GET", `/v1/claims?${queryOf(filter)}`),
    ...settling(connection),
    getReview,
    waitForReview: (id, waiting) => waitForReview(() => getReview(id), waiting),
    getVerdict: (id) => send(connection, "GET", `/v1/verdicts/${encodeURIComponent(id)}`),
    listVerdicts: (filter = {}) => send(connection, "GET", `/v1/verdicts?${queryOf(filter)}`),
    erase: (body) => send(connection, "POST", "/v1/erasures", { body, isRepeatable: true }),
    send: (method, path, sending) => send(connection, method, path, sending),
  };
}
