import * as z from "zod";
import type { Catalog } from "../../contract/catalog.ts";
import type { HoldPlan } from "../../contract/operation/plan.ts";
import { withoutItem } from "../../engine/operation/findings.ts";
import type { KeptHold } from "../../engine/operation/holds.ts";
import { isPrivateHold } from "../../engine/operation/holds.ts";
import { namedClaimSchema } from "../../engine/verdict/verdict.ts";
import { parseJsonOrThrow } from "../../values/parse-json.ts";
import { isoTime } from "../../values/time.ts";
import type { FoundClaim } from "./ledger.ts";
import { keptHoldsOf, named } from "./stored-claim.ts";

export const holdSchema = z
  .object({
    balance: z.string().describe("The balance's id"),
    name: z.string().optional(),
    owner: z.string().optional(),
    item: z.string().optional().describe("For a hold that is paired with a line, that line's key"),
    amount: z.string().optional().describe("Left out, with the item, if either is a private field"),
    confirmedAt: z.string().optional().describe("When the gate was told that the source shows it"),
  })
  .meta({ id: "Hold" });

export const claimSchema = namedClaimSchema
  .omit({ amount: true })
  .extend({
    contract: z.string().optional(),
    caller: z.string().optional().describe("The name of the key that sent the output"),
    value: z.unknown().optional().describe("The verdict's value, if it is no longer than 64 KiB"),
    holds: z.array(holdSchema),
    outcome: z.unknown().optional(),
  })
  .meta({ id: "Claim" });

/**
 * An accepted operation's entry in the ledger.
 * @example const { status } = await client.getClaim(verdict.claim.key);
 */
export type Claim = z.infer<typeof claimSchema>;

const fromJson = (text: string | null): unknown => (text === null ? undefined : parseJsonOrThrow(text));

export function presentClaim(claim: FoundClaim, catalog: Catalog): Claim {
  return {
    ...named(claim),
    contract: claim.contract ?? undefined,
    caller: claim.caller ?? undefined,
    value: fromJson(claim.value),
    holds: keptHoldsOf(claim).map((hold, index) => presentHold(hold, claim.confirmed[index], catalog)),
    outcome: fromJson(claim.outcome),
  };
}

function presentHold(hold: KeptHold, confirmed: number | undefined, catalog: Catalog): Claim["holds"][number] {
  const { balance, name, owner, amount } = hold;
  const confirmedAt = confirmed === undefined ? undefined : isoTime(confirmed);
  if (hold.isPrivate || isPrivateToday(balance, catalog))
    return { balance: withoutItem(balance), name, owner, confirmedAt };
  const item = /\/"?(.*?)"?$/s.exec(balance)?.[1];
  return { balance, name, owner, item, amount, confirmedAt };
}

/** A hold may be older than its contract's `private`. */
function isPrivateToday(balance: string, { contracts }: Catalog): boolean {
  const isOnIt = ({ nameHash }: HoldPlan): boolean => withoutItem(balance).endsWith(nameHash);
  return contracts.some((contract) =>
    contract.operation?.holds.some((plan) => isOnIt(plan) && isPrivateHold(contract, plan)),
  );
}
