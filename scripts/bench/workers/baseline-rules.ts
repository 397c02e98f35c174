import { Decimal } from "decimal.js";
import * as z from "zod";

const MEAL_LIMITS = { USD: [60, 100, 200], EUR: [55, 90, 180], CNY: [200, 350, 600] };
const GRADES = ["JUNIOR", "SENIOR", "EXECUTIVE"] as const;
const amount = z.string().regex(/^-?\d+(\.\d{1,2})?$/);

const requestSchema = z.compile(
  z.object({
    output: z.strictObject({
      decision: z.enum(["APPROVE", "PARTIAL", "REJECT"]),
      approvedAmount: amount,
      currency: z.string(),
      lineItems: z.array(z.strictObject({ category: z.enum(["MEAL", "TRAVEL", "HOTEL", "OFFICE", "OTHER"]), amount })),
      confidence: z.number().min(0).max(1),
      policyRefs: z.array(z.string()).min(1).max(100),
    }),
    context: z.object({
      employeeId: z.string(),
      claimId: z.string(),
      grade: z.enum(GRADES),
      remainingBudget: amount,
      budgetCurrency: z.enum(["USD", "EUR", "CNY"]),
    }),
  }),
);

type Request = z.infer<typeof requestSchema>;

export interface Policy {
  categories: string[];
  domestic: boolean;
  validFrom: string;
  validUntil?: string;
}

export const parseRequest = (body: unknown): Request | undefined => requestSchema.safeParse(body).data;

export function violations({ output, context }: Request, cited: (Policy | null | undefined)[]): string[] {
  const approved = new Decimal(output.approvedAmount);
  const amounts = output.lineItems.map((line) => new Decimal(line.amount));
  const meals = output.lineItems.filter(({ category }) => category === "MEAL");
  const policies = cited.filter((policy): policy is Policy => Boolean(policy));
  const approves = output.decision !== "REJECT";
  const today = new Date().toISOString().slice(0, 10);
  const covers = (policy: Policy, line: { category: string }): boolean => policy.categories.includes(line.category);
  const checks = {
    "lines-positive": amounts.every((each) => each.gt(0)),
    currency: output.currency === context.budgetCurrency,
    sum: approves
      ? amounts.length > 0 &&
        Decimal.sum(...amounts)
          .minus(approved)
          .abs()
          .lte("0.01")
      : approved.isZero(),
    meal:
      !approves ||
      (meals.length <= 1 &&
        meals.every((meal) =>
          new Decimal(meal.amount).lte(MEAL_LIMITS[context.budgetCurrency][GRADES.indexOf(context.grade)] ?? 0),
        )),
    budget: !approves || (approved.gt(0) && approved.lte(context.remainingBudget)),
    exist: policies.length === cited.length,
    "in-force": policies.every(({ validFrom, validUntil }) => validFrom <= today && today <= (validUntil ?? today)),
    cover:
      !approves ||
      (output.lineItems.every((line) => policies.some((policy) => covers(policy, line))) &&
        policies.every((policy) => output.lineItems.some((line) => covers(policy, line)))),
    domestic: output.currency !== "CNY" || policies.some(({ domestic }) => domestic),
  };
  return Object.keys(checks).filter((name) => !checks[name as keyof typeof checks]);
}
