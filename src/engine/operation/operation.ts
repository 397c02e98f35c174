import type { OperationPlan } from "../../contract/operation/plan.ts";
import { formerOwner } from "../../contract/operation/plan.ts";
import { shapesOf } from "../../contract/operation/shapes.ts";
import type { Facts } from "../checks/rule-run.ts";
import { RuleRun } from "../checks/rule-run.ts";
import type { Job } from "../pipeline.ts";
import type { Finding } from "../verdict/verdict.ts";
import type { PlacedHold } from "./holds.ts";
import { exceedsSource, holdsOf } from "./holds.ts";
import { Keys, shardName } from "./keys.ts";
import { formerLikenessesOf, likenessesOf } from "./likenesses.ts";

/** A balance that a former key filed elsewhere, whose holds count for the hold at this index. */
export interface FormerBalance {
  holdIndex: number;
  shard: string;
  balance: string;
}

/** What one output would do, as the ledger must know it. */
export interface Operation {
  key: string;
  /** Its keys under `also`. */
  aliases: string[];
  /** Its keys under `similar`, and the other keys whose match only escalates. */
  likenesses: string[];
  /** Its keys under `formerly`. */
  formerKeys: string[];
  /** Its likenesses under a former name or number of shards. */
  formerLikenesses: string[];
  /** False if a field of its key has no value. */
  isWhole: boolean;
  holds: PlacedHold[];
  formerBalances: FormerBalance[];
  /** Why it cannot be claimed. */
  obstacle?: Finding;
}

/** `json` is the output as the model wrote it. Only an output that the rules accept needs its holds. */
export function operationOf(
  job: Job,
  plan: OperationPlan,
  facts: Facts,
  json: unknown,
  needsHolds: boolean,
): Operation {
  const { contract, request, tenant } = job;
  const keys = new Keys(tenant, facts);
  // A former schema may have kept what today's schema rewrites, so it is also given the value as it was written.
  const asWritten = new Keys(tenant, { value: json, context: request.context });
  const isRespelt = plan.formerly.some(({ fields }) => fields.some(({ formerSchema }) => formerSchema));
  const formerMakers = isRespelt ? [keys, asWritten] : [keys];

  const run = new RuleRun("operation", facts, false);
  const times = request.dryRun ? undefined : job.readTimes;
  const placed = needsHolds ? holdsOf({ contract, plan, run, keys, times, vouch: job.vouch }) : [];
  const holds = Array.isArray(placed) ? placed : [];
  // A real run leaves the comparison to the ledger, which first tells a repeat from an overspend.
  const overspend = request.dryRun ? exceedsSource(holds) : undefined;
  const makers = { keys, asWritten, isRewritten: shapesOf(contract).isRewritten };
  const likenesses = likenessesOf(plan, makers);
  return {
    key: keys.of(plan.key),
    aliases: keys.whole(plan.also).map((identity) => keys.of(identity)),
    likenesses,
    formerLikenesses: formerLikenessesOf(plan, makers).filter((key) => !likenesses.includes(key)),
    formerKeys: formerKeysOf(plan, keys, formerMakers),
    isWhole: keys.isWhole(plan.key),
    holds,
    formerBalances: holds.flatMap((hold, holdIndex) => formerBalancesOf(plan, hold, holdIndex, formerMakers)),
    obstacle: Array.isArray(placed) ? overspend : placed,
  };
}

/** A stored key is a hash, so it cannot be compared loosely. It is looked for under each usual spelling instead. */
function formerKeysOf({ key, also, formerly }: OperationPlan, keys: Keys, makers: Keys[]): string[] {
  const looseFields = [key, ...also].flatMap(({ fields }) => fields.filter(({ isLoose }) => isLoose));
  const formerKeys = formerly.flatMap((identity) => [
    ...makers.map((maker) => maker.of(identity)),
    ...looseFields.flatMap(({ path }) => keys.respelt(identity, path)),
  ]);
  return [...new Set(formerKeys)];
}

function formerBalancesOf(plan: OperationPlan, placed: PlacedHold, holdIndex: number, makers: Keys[]): FormerBalance[] {
  const current = placed.hold.kept.balance;
  const found = new Map<string, FormerBalance>();
  for (const identity of plan.formerly) {
    for (const maker of makers) {
      const ownerHash = maker.ownerHash(formerOwner(placed.plan, identity));
      const balance = ownerHash + current.slice(ownerHash.length);
      const shard = shardName(identity.shards, ownerHash);
      const isCurrent = identity.shards === plan.shards && balance === current;
      if (!isCurrent) found.set(`${shard}/${balance}`, { holdIndex, shard, balance });
    }
  }
  return [...found.values()];
}
