import { pointerOf } from "../../values/path.ts";
import { findingOf } from "../checks/issue.ts";
import type { Finding, NamedClaim } from "../verdict/verdict.ts";
import type { PlacedHold } from "./holds.ts";

// What the checks of claims and balances say.

export function impossibleHold(path: string, actual: unknown): Finding {
  return findingOf({
    rule: "balance",
    level: "L5",
    code: "HOLD_IMPOSSIBLE",
    path,
    message: "A hold needs an amount of zero or more, and one known balance.",
    expected: "an amount and a balance",
    actual,
  });
}

export function ambiguousHold(path: string, matches: number): Finding {
  return {
    ...impossibleHold(path, `${matches} lines`),
    message: "Several lines of the record have this line's key, so nothing says which balance it draws on.",
    expected: "one line",
  };
}

/** Without its item, the id still finds every hold of that owner's balance. */
export const withoutItem = (balance: string): string => balance.split("/")[0] as string;

function aboutHold(
  { hold, plan, at }: PlacedHold,
  available: string,
  claims: NamedClaim[],
): Omit<Finding, "code" | "severity" | "message"> {
  const path = pointerOf(plan.amount, at);
  const { amount, balance, isPrivate } = hold.kept;
  const left = available.startsWith("-") ? "0" : available;
  const about = { rule: "balance", level: "L5", path, expected: `at most ${left}`, actual: amount } as const;
  if (!isPrivate) return { ...about, balance, claims };
  return { ...about, balance: withoutItem(balance), claims: claims.map((claim) => ({ ...claim, amount: undefined })) };
}

/** `claims` are those whose holds certainly count. */
export function insufficientBalance(placed: PlacedHold, available: string, claims: NamedClaim[]): Finding {
  const message = "The amount is more than what is left of the balance.";
  return { ...aboutHold(placed, available, claims), code: "INSUFFICIENT_BALANCE", severity: "block", message };
}

export function balanceInDoubt(placed: PlacedHold, available: string, claims: NamedClaim[]): Finding {
  const figureFrom = placed.plan.against.root === "refs" ? "reference" : "context";
  const isUndated = placed.hold.reading?.at === 0;
  const message = [
    "The amount fits only if the balance already shows operations that were completed before.",
    isUndated ? "The request does not say when the balance was read." : "Nothing says that it does.",
    ...(figureFrom === "context" ? ["A reviewer must say what is left now."] : []),
  ].join(" ");
  return {
    ...aboutHold(placed, available, claims),
    figureFrom,
    code: "BALANCE_IN_DOUBT",
    severity: "escalate",
    message,
  };
}

export function duplicate(verdictId: string): Finding {
  return findingOf({
    rule: "duplicate",
    level: "L5",
    code: "DUPLICATE",
    message: `This operation was accepted before, in verdict ${verdictId}.`,
    expected: "a new operation",
    actual: verdictId,
  });
}

export function possibleDuplicate(claims: NamedClaim[], newest = claims[0]?.verdictId): Finding {
  const finding = findingOf({
    rule: "duplicate",
    level: "L5",
    code: "POSSIBLE_DUPLICATE",
    severity: "escalate",
    message: `A similar operation was accepted before, in verdict ${newest}.`,
    expected: "a new operation",
    actual: newest,
  });
  return { ...finding, claims };
}

export function claimEnded(): Finding {
  return findingOf({
    rule: "duplicate",
    level: "L5",
    code: "CLAIM_ENDED",
    message: "This verdict's claim has been released or has expired. To act, validate the output as a new request.",
    expected: "an open claim",
    actual: "an ended claim",
  });
}
