import type { OperationPlan } from "../../contract/operation-plan.ts";
import type { NamedReference } from "../../contract/reference.ts";
import { upsert } from "../../values/collections.ts";
import { identityOf, isNumberOrItsText, toDecimal } from "../../values/compare.ts";
import { Decimal } from "../../values/decimal.ts";
import { hashParts } from "../../values/hash.ts";
import { type Path, type Position, pointerOf } from "../../values/path.ts";
import { findingOf } from "../checks/issue.ts";
import { combine, partnersOf } from "../checks/join.ts";
import { type Facts, RuleRun } from "../checks/rule-run.ts";
import type { Job } from "../pipeline.ts";
import type { Finding } from "./verdict.ts";

/** An amount to set aside from a balance. All numbers are decimal text. */
export interface Hold {
  balance: string;
  amount: string;
  origin: "refs" | "context";
  /** What the source says is left. */
  remaining: string;
  /** The source's running total, where the balance is a cap less that total. */
  spent?: string;
}

export interface PlacedHold {
  hold: Hold;
  /** Where the amount stands in the output. */
  amountPath: Path;
  at: Position;
}

/** A field of the key. An id counts in its source's spelling, so two spellings of one record are one operation. */
function identityAt(run: RuleRun, path: Path, references: NamedReference[]): string {
  const source = references.find((reference) => reference.path.text === path.text)?.recordSource;
  const identity = (value: unknown): string => identityOf(source?.canonicalId(value) ?? value);
  if (path.lists.length === 0) return identity(run.read(path));
  // An operation is the same in whatever order its items are listed.
  return run
    .select(path)
    .map(({ value }) => identity(value))
    .sort()
    .join(",");
}

const ownerHash = (run: RuleRun, identity: string): string =>
  run.once(identity, () => hashParts(run.tenant, identity).slice(0, 20));

/**
 * `<shards>-<shard>-<hash>`. Stored claims are filed under it, so it must never change.
 * Only the first field picks the shard: operations on one thing meet in one object, where holds are atomic.
 */
export function operationKey(plan: OperationPlan, run: RuleRun, references: NamedReference[]): string {
  const fields = plan.key.map((path) => identityAt(run, path, references));
  const shard = Number.parseInt(ownerHash(run, fields[0] ?? "").slice(0, 8), 16) % plan.shards;
  return `${plan.shards}-${shard}-${hashParts(run.tenant, plan.name, ...fields).slice(0, 32)}`;
}

/** The holds of an output, one for each balance, or the finding that says why one cannot be placed. */
export function holdsOf(plan: OperationPlan, run: RuleRun, references: NamedReference[]): PlacedHold[] | Finding {
  try {
    return placeHolds(plan, run, references);
  } catch {
    // The balance is in an optional reference that is missing.
    return impossible("", undefined);
  }
}

function placeHolds(plan: OperationPlan, run: RuleRun, references: NamedReference[]): PlacedHold[] | Finding {
  const holds = new Map<string, PlacedHold>();
  for (const { nameHash, owner, amount, against, spent, on } of plan.holds) {
    const prefix = `${ownerHash(run, identityAt(run, owner, references))}${nameHash}`;
    for (const field of run.select(amount)) {
      const partners = on && partnersOf(run, on, field.at);
      const partner = partners?.length === 1 ? partners[0] : undefined;
      const at = combine(field.at, partner?.at);
      const wanted = numberIn(field.value);
      const [cap, used] = [numberIn(run.read(against, at)), spent ? numberIn(run.read(spent, at)) : Decimal.ZERO];
      if (!wanted || wanted.isNegative() || !cap || !used || (on && !partner))
        return impossible(pointerOf(amount, field.at), field.value);
      const balance = partner ? `${prefix}/${identityOf(partner.value)}` : prefix;
      const { hold } = upsert(holds, balance, () => ({
        amountPath: amount,
        at: field.at,
        hold: {
          balance,
          origin: against.root as Hold["origin"],
          amount: "0",
          remaining: (spent ? cap.minus(used) : cap).toString(),
          spent: spent && used.toString(),
        },
      }));
      hold.amount = (hold.amount === "0" ? wanted : wanted.plus(hold.amount)).toString();
    }
  }
  return [...holds.values()];
}

const numberIn = (value: unknown): Decimal | undefined => (isNumberOrItsText(value) ? toDecimal(value) : undefined);

function impossible(path: string, actual: unknown): Finding {
  const message = "A hold needs an amount of zero or more, and one known balance.";
  return findingOf({
    rule: "balance",
    level: "L5",
    code: "HOLD_IMPOSSIBLE",
    path,
    message,
    expected: "an amount and a balance",
    actual,
  });
}

export function overspent({ hold, amountPath, at }: PlacedHold, available: string): Finding {
  const message = "The amount is more than what is left of the balance.";
  return findingOf({
    rule: "balance",
    level: "L5",
    code: "INSUFFICIENT_BALANCE",
    path: pointerOf(amountPath, at),
    message,
    expected: `at most ${available}`,
    actual: hold.amount,
  });
}

/** The first hold that the source's own figure cannot cover, before other operations' holds are counted. */
export function exceedsSource(holds: PlacedHold[]): Finding | undefined {
  const over = holds.find(({ hold }) => hold.amount !== "0" && Decimal.of(hold.amount).gt(hold.remaining));
  return over && overspent(over, over.hold.remaining);
}

export interface Operation {
  key: string;
  holds: PlacedHold[];
  /** Why it cannot be claimed. */
  obstacle?: Finding;
}

export function operationOf(
  { contract, request }: Job,
  plan: OperationPlan,
  facts: Facts,
  needsHolds: boolean,
): Operation {
  const run = new RuleRun("operation", facts, false);
  const key = operationKey(plan, run, contract.references);
  const holds = needsHolds ? holdsOf(plan, run, contract.references) : [];
  if (!Array.isArray(holds)) return { key, holds: [], obstacle: holds };
  // A real run leaves the comparison to the ledger, which first tells a repeat from an overspend.
  return { key, holds, obstacle: request.dryRun ? exceedsSource(holds) : undefined };
}
