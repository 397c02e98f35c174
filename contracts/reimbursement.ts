import {
  currency,
  date,
  defineContract,
  defineSource,
  identifier,
  instant,
  money,
  parameter,
  reference,
  unordered,
} from "assay-gate";
import * as z from "zod";
import { reimbursementExample } from "./examples.ts";

const DAILY_MEAL_LIMIT = {
  USD: { JUNIOR: 60, SENIOR: 100, EXECUTIVE: 200 },
  EUR: { JUNIOR: 55, SENIOR: 90, EXECUTIVE: 180 },
  CNY: { JUNIOR: 200, SENIOR: 350, EXECUTIVE: 600 },
};

const grade = z.enum(["JUNIOR", "SENIOR", "EXECUTIVE"]);
const budgetCurrency = z.enum(["USD", "EUR", "CNY"]);
const category = z.enum(["MEAL", "TRAVEL", "HOTEL", "OFFICE", "OTHER"]);

const policies = defineSource({
  kind: "policy",
  schema: z.object({
    id: identifier(),
    categories: z.array(category),
    domestic: z.boolean(),
    validFrom: date(),
    validUntil: date().nullish(),
  }),
  maxAge: "5m",
});

export default defineContract({
  name: "reimbursement",
  version: 1,
  description: "A decision on an expense claim, backed by policies and within the employee's budget.",
  schema: z.strictObject({
    decision: z.enum(["APPROVE", "PARTIAL", "REJECT"]),
    approvedAmount: money(),
    currency: currency(),
    lineItems: z.array(z.strictObject({ category, amount: money() })),
    confidence: z.number().min(0).max(1),
    policyRefs: unordered(z.array(identifier()).min(1)),
  }),
  context: z.strictObject({
    employeeId: identifier(),
    claimId: identifier(),
    grade,
    remainingBudget: money(),
    budgetReadAt: instant().nullish().describe("When you began to read remainingBudget"),
    budgetCurrency,
  }),
  references: { policies: reference(policies, "policyRefs[]") },
  parameters: {
    mealLimits: parameter(z.record(budgetCurrency, z.record(grade, money())), DAILY_MEAL_LIMIT, {
      description: "The most for a day's meals, by currency and grade",
    }),
  },
  rules: (rule) => {
    const rejected = rule.is("decision", "REJECT");
    const approves = rule.not(rejected);
    const meal = rule.is("lineItems[].category", "MEAL");
    const domesticPolicy = rule.some("refs.policies[]", rule.is("refs.policies[].domestic", true));
    return [
      rule.range("lines-positive", "lineItems[].amount", { above: 0 }),
      rule.currencyScale("amounts-fit-currency", ["approvedAmount", "lineItems[].amount"], { currency: "currency" }),
      rule.compare("currency-of-budget", "currency", "=", "context.budgetCurrency"),
      rule.sum("lines-add-up", "approvedAmount", { of: "lineItems[].amount", tolerance: "0.01", when: approves }),
      rule.compare("reject-approves-nothing", "approvedAmount", "=", 0, { when: rejected }),
      rule.count("approval-has-lines", "lineItems[]", { min: 1, when: approves }),
      rule.count("one-meal", "lineItems[]", { where: meal, max: 1, when: approves }),
      rule.range("meal-within-limit", "lineItems[].amount", {
        max: ({ context, params }) => params.mealLimits[context.budgetCurrency][context.grade],
        when: rule.all(approves, meal),
      }),
      rule.range("within-budget", "approvedAmount", { above: 0, max: "context.remainingBudget", when: approves }),
      rule.exists("policies-exist", "policies"),
      rule.inForce("policies-in-force", { from: "refs.policies[].validFrom", until: "refs.policies[].validUntil" }),
      rule.covers("policies-cover-lines", "lineItems[].category", { by: "refs.policies[].categories", when: approves }),
      rule.assert("cny-needs-domestic-policy", rule.implies(rule.is("currency", "CNY"), domesticPolicy)),
      rule.range("confidence-is-earned", "confidence", { below: 0.99, severity: "escalate", shadow: true }),
      rule.usual("amount-is-usual", "approvedAmount", { per: "currency", when: approves }),
    ];
  },
  operation: {
    name: "reimbursement",
    key: ["context.employeeId", "context.claimId"],
    holds: [
      {
        amount: "approvedAmount",
        against: "context.remainingBudget",
        per: "context.employeeId",
        readAt: "context.budgetReadAt",
        lag: "3d",
      },
    ],
  },
  subject: "context.employeeId",
  watch: ["confidence", "decision", "approvedAmount"],
  summary: ["context.employeeId", "approvedAmount", "currency"],
  example: reimbursementExample,
});
