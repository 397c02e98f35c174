import * as z from "zod";
import { stringifyJson } from "../../values/json.ts";
import { orThrow, Problem } from "../../values/problem.ts";
import { type Call, EVERYONE, param, type Route, route } from "../http/route.ts";
import type { Settlement } from "./claim-request.ts";
import { findClaims, noSuchClaim, settleClaim } from "./ledger-calls.ts";
import type { ListQuery } from "./list-claims.ts";
import { balancePrefixes, listClaims, listQuerySchema } from "./list-claims.ts";
import type { Claim } from "./present.ts";
import { claimSchema, holdSchema, presentClaim } from "./present.ts";
import { isUnder } from "./search.ts";

const MAX_OUTCOME_BYTES = 16 * 1024;

const page = { next: z.string().optional().describe("Pass it as `after` for the next page") };
const claimListSchema = z.object({ claims: z.array(claimSchema), ...page });
const listedHoldSchema = claimSchema.omit({ holds: true, value: true, outcome: true }).extend(holdSchema.shape);
const holdListSchema = z.object({ holds: z.array(listedHoldSchema), ...page });

/**
 * A page of claims, oldest first.
 * @example const { claims, next } = await client.listClaims({ status: "open", olderThan: "1h" });
 */
export type ClaimList = z.infer<typeof claimListSchema>;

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

async function getClaim(call: Call): Promise<Claim> {
  const [claim] = await findClaims(call.access, [param(call, "key")]);
  return presentClaim(orThrow(claim ?? noSuchClaim()), call.runtime.catalog);
}

async function listHolds({ access, runtime }: Call, query: ListQuery): Promise<z.infer<typeof holdListSchema>> {
  const { claims, next } = await listClaims(access, runtime.catalog, query, true);
  const prefixes = balancePrefixes(access.tenant, runtime.catalog, query);
  const presented = claims.map((claim) => presentClaim(claim, runtime.catalog));
  const holds = presented.flatMap(({ holds, value: _value, outcome: _outcome, ...claim }) => {
    const wanted = holds.filter(({ balance }) => prefixes?.some((prefix) => isUnder(prefix, balance)) ?? true);
    return wanted.map((hold) => ({ ...claim, ...hold }));
  });
  return { holds, next };
}

async function settle(
  call: Call,
  status: Settlement["status"],
  { verdictId, ...body }: z.infer<typeof completionSchema> & z.infer<typeof releaseSchema>,
): Promise<Claim> {
  const outcome = body.outcome === undefined ? null : stringifyJson(body.outcome);
  if (outcome && Buffer.byteLength(outcome) > MAX_OUTCOME_BYTES)
    throw new Problem("TOO_LARGE", "The outcome is past the limit of 16 KiB.");
  const claim = await settleClaim(call.access, param(call, "key"), { ...body, status, token: verdictId, outcome });
  return presentClaim(claim, call.runtime.catalog);
}

export const claimRoutes: Route[] = [
  route(
    {
      id: "listClaims",
      method: "GET",
      path: "/v1/claims",
      summary: "List claims, oldest first",
      roles: EVERYONE,
      query: listQuerySchema,
      response: claimListSchema,
    },
    async ({ access, runtime, query }) => {
      const { claims, next } = await listClaims(access, runtime.catalog, query, false);
      return { claims: claims.map((claim) => presentClaim(claim, runtime.catalog)), next };
    },
  ),
  route(
    {
      id: "listHolds",
      method: "GET",
      path: "/v1/holds",
      summary: "List the holds of open and completed claims, oldest first",
      roles: EVERYONE,
      query: listQuerySchema,
      response: holdListSchema,
    },
    (call) => listHolds(call, call.query),
  ),
  route(
    {
      id: "getClaim",
      method: "GET",
      path: "/v1/claims/{key}",
      summary: "Look a claim up",
      roles: EVERYONE,
      response: claimSchema,
    },
    getClaim,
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
