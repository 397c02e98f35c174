import type { ValidationRequest } from "../../src/index.ts";

export type Random = () => number;

/** Mulberry32: the same seed gives the same traffic. */
export function seeded(seed: number): Random {
  let state = seed;
  return () => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), 1 | state);
    mixed = (mixed + Math.imul(mixed ^ (mixed >>> 7), 61 | mixed)) ^ mixed;
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
}

export const between = (random: Random, low: number, high: number): number =>
  low + Math.floor(random() * (high - low + 1));
export const pick = <Item>(random: Random, items: readonly Item[]): Item =>
  items[between(random, 0, items.length - 1)] as Item;
export const amount = (cents: number): string => (cents / 100).toFixed(2);

export interface Reimbursement extends ValidationRequest {
  output: {
    decision: string;
    approvedAmount: string;
    currency: string;
    lineItems: { category: string; amount: string }[];
    confidence: number;
    policyRefs: string[];
  };
  context: Record<string, string>;
}

/** A right decision on a claim of one to eight lines. */
export function reimbursement(random: Random, claimId: string): Reimbursement {
  const lines = Array.from({ length: between(random, 1, 7) }, () => ({
    category: pick(random, ["TRAVEL", "HOTEL", "OFFICE"]),
    cents: between(random, 500, 30_000),
  }));
  if (random() < 0.5) lines.push({ category: "MEAL", cents: between(random, 500, 5_500) });
  const currency = pick(random, ["USD", "USD", "EUR", "CNY"]);
  const travelPolicy = currency === "CNY" ? "POL-CHINA" : "POL-TRAVEL";
  const policyOf = (category: string): string => (category === "OFFICE" ? "POL-OFFICE" : travelPolicy);
  if (currency === "CNY") lines.push({ category: "TRAVEL", cents: between(random, 500, 9_000) });
  const isRejected = random() < 0.1;
  return {
    output: {
      decision: isRejected ? "REJECT" : pick(random, ["APPROVE", "APPROVE", "PARTIAL"]),
      approvedAmount: amount(isRejected ? 0 : lines.reduce((sum, { cents }) => sum + cents, 0)),
      currency,
      lineItems: lines.map(({ category, cents }) => ({ category, amount: amount(cents) })),
      confidence: between(random, 55, 97) / 100,
      policyRefs: [...new Set(lines.map(({ category }) => policyOf(category)))],
    },
    context: {
      employeeId: `E-${currency}-${between(random, 1, 200)}`,
      claimId,
      grade: pick(random, ["JUNIOR", "SENIOR", "EXECUTIVE"]),
      remainingBudget: "90000000.00",
      budgetCurrency: currency,
    },
  };
}

/** Makes a right decision wrong, in one of the ways that models do. */
export function spoil(random: Random, { output }: Reimbursement): void {
  const cents = Number(output.approvedAmount) * 100;
  const mistakes: (() => Partial<Reimbursement["output"]>)[] = [
    () => ({ approvedAmount: amount(cents + between(random, 100, 5_000)) }),
    () => ({ approvedAmount: amount(cents * 100 + 100) }),
    () => ({ policyRefs: [...output.policyRefs, "POL-2019"] }),
    () => ({ policyRefs: [...output.policyRefs, "POL-INVENTED"] }),
    () => ({ decision: "APPROVE", approvedAmount: "950.00", lineItems: [{ category: "MEAL", amount: "950.00" }] }),
    () => ({ confidence: 87 }),
  ];
  const mistake = pick(random, mistakes);
  Object.assign(output, mistake());
}
