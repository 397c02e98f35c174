import * as z from "zod";
import type { Outcome } from "../engine/checks/rule-result.ts";
import { DECISIONS } from "../engine/verdict/verdict.ts";
import { upsert } from "../values/collections.ts";
import { addCount, type Counts } from "./distribution.ts";
import { failureRate } from "./failure-rate.ts";

export const decisionsSchema = z.record(z.enum(DECISIONS), z.int()).meta({ id: "Decisions" });

const ruleStatsSchema = z
  .object({
    rule: z.string(),
    severity: z.string(),
    shadow: z.boolean(),
    builtIn: z.boolean(),
    pass: z.int(),
    fail: z.int(),
    error: z.int(),
    skip: z.int(),
    exempt: z.int(),
    repaired: z.int(),
    failureRate: z.number().describe("Failures and errors, of the outputs that the rule judged"),
    wouldStop: z.int().describe("Accepted outputs that this shadow rule would have stopped"),
    codes: z.record(z.string(), z.int()),
  })
  .meta({ id: "RuleStats" });

const durationSchema = z.object({ count: z.int(), meanMs: z.number() });

export const summarySchema = z.object({
  total: z.int(),
  decisions: decisionsSchema,
  rules: z.array(ruleStatsSchema),
  durations: z.object({ request: durationSchema, lookup: durationSchema }),
});

export type Summary = z.infer<typeof summarySchema>;
export type RuleStats = z.infer<typeof ruleStatsSchema>;

export function decisionsIn(counts: Counts): Summary["decisions"] {
  return Object.fromEntries(
    DECISIONS.map((decision) => [decision, counts[`decision|${decision}`] ?? 0]),
  ) as Summary["decisions"];
}

/** Reads the counts of a `Tally` back, with the rules that fail most first. */
export function summarise(counts: Counts): Summary {
  const decisions = decisionsIn(counts);
  const total = decisions.PASS + decisions.REPAIR + decisions.BLOCK + decisions.ESCALATE;
  const rules = new Map<string, RuleStats>();
  const statsOf = (rule: string, mode: string): RuleStats =>
    upsert(rules, `${rule}|${mode}`, () => ({
      rule,
      severity: "block",
      shadow: mode === "shadow",
      builtIn: false,
      pass: 0,
      fail: 0,
      error: 0,
      skip: 0,
      exempt: 0,
      repaired: 0,
      failureRate: 0,
      wouldStop: 0,
      codes: {},
    }));
  const durations = { request: { count: 0, meanMs: 0 }, lookup: { count: 0, meanMs: 0 } };

  for (const [key, count] of Object.entries(counts)) {
    const [type, name = "", second = "", third = "", outcome] = key.split("|");
    if (type === "rule") Object.assign(statsOf(name, third), { severity: second })[outcome as Outcome] += count;
    else if (type === "code") addCount(statsOf(name, second).codes, third, count);
    else if (type === "wouldStop") statsOf(name, "shadow").wouldStop = count;
    else if (type === "check")
      Object.assign(statsOf(name, "enforced"), { builtIn: true, fail: count, pass: total - count });
    else if (type === "ms" && second !== "sum" && (name === "request" || name === "lookup"))
      durations[name].count += count;
  }
  for (const [name, duration] of Object.entries(durations))
    duration.meanMs = (counts[`ms|${name}|sum`] ?? 0) / (duration.count || 1);
  for (const stats of rules.values()) stats.failureRate = failureRate([stats]);
  return {
    total,
    decisions,
    durations,
    rules: [...rules.values()].sort((a, b) => b.failureRate - a.failureRate || (a.rule < b.rule ? -1 : 1)),
  };
}
