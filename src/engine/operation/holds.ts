import type { Contract } from "../../contract/contract.ts";
import { isPrivate } from "../../contract/fields.ts";
import type { HoldPlan, OperationPlan } from "../../contract/operation/plan.ts";
import { brief } from "../../schema/schema.ts";
import { identityOf, isNumberOrItsText, toDecimal } from "../../values/compare.ts";
import { Decimal } from "../../values/decimal.ts";
import { isAbsent } from "../../values/json.ts";
import type { Position } from "../../values/path.ts";
import { pointerOf } from "../../values/path.ts";
import { combine, partnersOf } from "../checks/join.ts";
import type { RuleRun } from "../checks/rule-run.ts";
import type { Finding } from "../verdict/verdict.ts";
import { ambiguousHold, impossibleHold, insufficientBalance } from "./findings.ts";
import type { Keys } from "./keys.ts";
import { listedIn } from "./listed.ts";
import type { Reading, ReadTimes, Vouch } from "./reading.ts";
import { readingOf, withVouch } from "./reading.ts";

/** What a claim keeps of a hold. */
export interface KeptHold {
  /** The balance's id: its owner's hash, its name's, and any item. */
  balance: string;
  amount: string;
  /** To show a person. Claims of formats 1 and 2 have neither. */
  name?: string;
  owner?: string;
  /** Its amount or its item is a private field, so only the ledger may see them. */
  isPrivate?: true;
}

/** An amount to set aside from a balance, with the figure that it must fit. All amounts are decimal text. */
export interface Hold {
  kept: KeptHold;
  /** What the source says is left. */
  remaining: string;
  /** Undefined if the source keeps no count, and so shows no hold at all. */
  reading: Reading | undefined;
  /** The verdict ids that the source lists as shown. */
  listed?: string[];
}

export interface PlacedHold {
  hold: Hold;
  plan: HoldPlan;
  /** Where the amount stands in the output. */
  at: Position;
}

/** What placing an output's holds needs. */
export interface Placing {
  contract: Contract;
  plan: OperationPlan;
  run: RuleRun;
  keys: Keys;
  /** Undefined for a dry run, which takes no hold. */
  times: ReadTimes | undefined;
  vouch: Vouch | undefined;
}

/** The holds of an output, one for each balance, or the finding that says why one cannot be placed. */
export function holdsOf(placing: Placing): PlacedHold[] | Finding {
  const holds = new Map<string, PlacedHold>();
  try {
    for (const plan of placing.plan.holds) {
      const obstacle = addHolds(holds, plan, placing);
      if (obstacle) return obstacle;
    }
  } catch (error) {
    // The balance is in an optional reference that is missing.
    if (placing.run.missedReference !== undefined) return impossibleHold("", undefined);
    throw error;
  }
  return [...holds.values()].filter(({ hold }) => hold.kept.amount !== "0");
}

function addHolds(holds: Map<string, PlacedHold>, plan: HoldPlan, placing: Placing): Finding | undefined {
  const { run, keys, times } = placing;
  const prefix = keys.ownerHash(plan.owner) + plan.nameHash;
  const reading = times && readingOf(plan, placing.plan, run, times);
  for (const field of run.select(plan.amount)) {
    const partners = plan.on && partnersOf(run, plan.on, field.at);
    if (partners && partners.length > 1) return ambiguousHold(pointerOf(plan.amount, field.at), partners.length);
    const partner = partners?.[0];
    const at = combine(field.at, partner?.at);
    if (plan.isOptional && partners?.length !== 0 && isAbsent(run.read(plan.against, at))) continue;
    const amount = numberIn(field.value);
    const figure = figureAt(plan, run, at);
    if (!amount || amount.isNegative() || !figure || partners?.length === 0) {
      return impossibleHold(pointerOf(plan.amount, field.at), field.value);
    }

    const balance = partner ? `${prefix}/${identityOf(partner.value)}` : prefix;
    const known = holds.get(balance)?.hold.kept;
    if (known) {
      known.amount = amount.plus(known.amount).toString();
      continue;
    }
    const hold: Hold = {
      kept: keptHold(balance, amount, plan, placing),
      remaining: figure.remaining.toString(),
      reading: figure.isCounted ? reading : undefined,
    };
    if (plan.listedIn) hold.listed = listedIn(plan.listedIn, run, at);
    holds.set(balance, { hold: placing.vouch ? vouchedFor(hold, plan, placing.vouch) : hold, plan, at: field.at });
  }
  return undefined;
}

/** A reviewer looks at the source as it is now. That says nothing of a figure that came with the request, long before. */
function vouchedFor(hold: Hold, { against }: HoldPlan, vouch: Vouch): Hold {
  const stated =
    against.root === "refs"
      ? { left: hold.remaining, shownThrough: vouch.shownThrough }
      : vouch.figures.get(hold.kept.balance);
  if (stated?.shownThrough === undefined || !hold.reading) return hold;
  return { ...hold, remaining: stated.left, reading: withVouch(hold.reading, stated.shownThrough) };
}

const numberIn = (value: unknown): Decimal | undefined => (isNumberOrItsText(value) ? toDecimal(value) : undefined);

function figureAt(
  { against, spent }: HoldPlan,
  run: RuleRun,
  at: Position,
): { remaining: Decimal; isCounted: boolean } | undefined {
  const given = numberIn(run.read(against, at));
  if (!given || !spent) return given && { remaining: given, isCounted: true };
  const total = run.read(spent, at);
  if (isAbsent(total)) return { remaining: given, isCounted: false };
  const used = numberIn(total);
  return used && { remaining: given.minus(used), isCounted: true };
}

function keptHold(balance: string, amount: Decimal, plan: HoldPlan, { contract, run }: Placing): KeptHold {
  const kept: KeptHold = { balance, amount: amount.toString(), name: plan.name };
  if (!isPrivate(contract, plan.owner.path)) kept.owner = String(brief(run.read(plan.owner.path)));
  if (isPrivateHold(contract, plan)) kept.isPrivate = true;
  return kept;
}

export function isPrivateHold(contract: Contract, { amount, on }: HoldPlan): boolean {
  return isPrivate(contract, amount) || (on !== undefined && isPrivate(contract, on.from));
}

/** The first hold that the source's own figure cannot cover, before other operations' holds are counted. */
export function exceedsSource(holds: PlacedHold[]): Finding | undefined {
  const over = holds.find(({ hold }) => Decimal.of(hold.kept.amount).gt(hold.remaining));
  return over && insufficientBalance(over, over.hold.remaining, []);
}
