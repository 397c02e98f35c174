import * as z from "zod";
import type { Outcome } from "../engine/checks/rule-result.ts";
import { DECISIONS } from "../engine/verdict/verdict.ts";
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

function emptyStats(rule: string, shadow: boolean): RuleStats {
  return {
    rule,
    severity: "block",
    shadow,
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
  };
}

/** A rule that ran both in shadow and enforced has an entry for each. */
function rulesIn(counts: Counts, verdicts: number): RuleStats[] {
  const rules = new Map<string, RuleStats>();
  const statsOf = (rule: string, mode: string): RuleStats =>
    rules.getOrInsertComputed(`${rule}|${mode}`, () => emptyStats(rule, mode === "shadow"));

  for (const [key, count] of Object.entries(counts)) {
    const [type, rule = "", ...details] = key.split("|");
    if (type === "rule") {
      const [severity = "", mode = "", outcome] = details;
      const stats = statsOf(rule, mode);
      stats.severity = severity;
      stats[outcome as Outcome] += count;
    } else if (type === "code") {
      const [mode = "", code = ""] = details;
      addCount(statsOf(rule, mode).codes, code, count);
    } else if (type === "wouldStop") {
      statsOf(rule, "shadow").wouldStop = count;
    } else if (type === "check") {
      // Of a built-in check, only the failures are counted.
      Object.assign(statsOf(rule, "enforced"), { builtIn: true, fail: count, pass: verdicts - count });
    }
  }
  return [...rules.values()].map((stats) => ({ ...stats, failureRate: failureRate([stats]) }));
}

function durationIn(counts: Counts, timed: "request" | "lookup"): z.infer<typeof durationSchema> {
  const prefix = `ms|${timed}|`;
  const sumKey = `${prefix}sum`;
  let count = 0;
  for (const [key, inBucket] of Object.entries(counts)) {
    if (key.startsWith(prefix) && key !== sumKey) count += inBucket;
  }
  return { count, meanMs: (counts[sumKey] ?? 0) / (count || 1) };
}

/** Reads the counts of a `Tally` back, with the rules that fail most first. */
export function summarise(counts: Counts): Summary {
  const decisions = decisionsIn(counts);
  const total = decisions.PASS + decisions.REPAIR + decisions.BLOCK + decisions.ESCALATE;
  return {
    total,
    decisions,
    durations: { request: durationIn(counts, "request"), lookup: durationIn(counts, "lookup") },
    rules: rulesIn(counts, total).sort((a, b) => b.failureRate - a.failureRate || (a.rule < b.rule ? -1 : 1)),
  };
}
