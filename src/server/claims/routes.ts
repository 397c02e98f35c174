import * as z from "zod";
import { claimStatusSchema } from "../../engine/verdict/verdict.ts";
import { stringifyJson } from "../../values/json.ts";
import { parseJsonOrThrow } from "../../values/parse-json.ts";
import { Problem } from "../../values/problem.ts";
import { isoTime } from "../../values/time.ts";
import { type Call, EVERYONE, param, type Route, route } from "../http/route.ts";
import type { Settlement, StoredClaim } from "./ledger.ts";
import { findClaim, settleClaim } from "./ledger-calls.ts";

const OUTCOME_BYTES = 16 * 1024;

const claimSchema = z
  .object({
    key: z.string(),
    verdictId: z.string(),
    status: claimStatusSchema,
    createdAt: z.string(),
    settledAt: z.string().optional(),
    outcome: z.unknown().optional(),
  })
  .meta({ id: "Claim" });

/**
 * An accepted operation's entry in the ledger.
 * @example const { status } = await client.getClaim(verdict.claim.key);
 */
export type Claim = z.infer<typeof claimSchema>;

const settlementSchema = z.strictObject({
  verdictId: z.string().describe("The verdict that took the claim, so that a late call cannot settle a later claim"),
  outcome: z.unknown().optional().describe("Anything that you want to find here later, up to 16 KiB"),
});
const releaseSchema = settlementSchema.extend({
  reversed: z.boolean().optional().describe("Release it although it was completed: the action has been undone"),
});
const completionSchema = settlementSchema.extend({
  balanceUpdated: z.boolean().optional().describe("The source's balance already shows this operation"),
});

function present({ key, token, status, created, settled, outcome }: StoredClaim): Claim {
  const settlement =
    settled === null
      ? {}
      : { settledAt: isoTime(settled), outcome: outcome === null ? undefined : parseJsonOrThrow(outcome) };
  return { key, verdictId: token, status, createdAt: isoTime(created), ...settlement };
}

async function settle(
  call: Call,
  status: Settlement["status"],
  { verdictId, ...body }: z.infer<typeof completionSchema> & z.infer<typeof releaseSchema>,
): Promise<Claim> {
  const outcome = body.outcome === undefined ? null : stringifyJson(body.outcome);
  if (outcome && Buffer.byteLength(outcome) > OUTCOME_BYTES)
    throw new Problem("TOO_LARGE", "The outcome is past the limit of 16 KiB.");
  return present(await settleClaim(call.access, param(call, "key"), { ...body, status, token: verdictId, outcome }));
}

export const claimRoutes: Route[] = [
  route(
    {
      id: "getClaim",
      method: "GET",
      path: "/v1/claims/{key}",
      summary: "Look a claim up",
      roles: EVERYONE,
      response: claimSchema,
    },
    async (call) => present(await findClaim(call.access, param(call, "key"))),
  ),
  route(
    {
      id: "completeClaim",
      method: "POST",
      path: "/v1/claims/{key}/complete",
      summary: "Record that the action was carried out",
      roles: ["caller"],
      body: completionSchema,
      response: claimSchema,
    },
    (call) => settle(call, "completed", call.body),
  ),
  route(
    {
      id: "releaseClaim",
      method: "POST",
      path: "/v1/claims/{key}/release",
      summary: "Free a claim and its holds, because the action did not happen",
      roles: ["caller"],
      body: releaseSchema,
      response: claimSchema,
    },
    (call) => settle(call, "released", call.body),
  ),
];
