import type { Contract } from "../contract/contract.ts";
import type { Rule } from "../contract/rule.ts";
import { limitName } from "../engine/checks/controls.ts";
import type { Outcome } from "../engine/checks/rule-result.ts";
import type { Judgement } from "../engine/verdict/conclude.ts";
import { DECISIONS, type Finding, isAccepted } from "../engine/verdict/verdict.ts";
import { isAbsent } from "../values/json.ts";
import { selectFields } from "../values/path.ts";
import { addCount, type Counts, type Distribution } from "./distribution.ts";
import { MARGIN_PREFIX } from "./drift.ts";
import type { RuleEvent, Sample } from "./event.ts";
import { FieldRecorder, kindOf } from "./field-recorder.ts";
import { sampleOf } from "./redact.ts";

export const DURATION_BUCKETS_MS = [1, 2, 5, 10, 25, 50, 100, 250, 500, 1_000, 2_500, 10_000];
const MAX_SAMPLES = 5;
const EDGE = 0.8;

const OUTCOMES: readonly Outcome[] = ["pass", "fail", "skip", "error", "exempt", "repaired"];
const MODES = ["enforced", "shadow"];
const SLOTS = OUTCOMES.length * MODES.length;
const DURATION_BOUNDS = [...DURATION_BUCKETS_MS, Infinity];

function increment(counts: number[], index: number): void {
  counts[index] = (counts[index] ?? 0) + 1;
}

/**
 * Adds up the verdicts of one contract. Its counts are keyed:
 * decision|PASS, rule|id|severity|mode|outcome, code|id|mode|CODE, wouldStop|id, check|id (built-in checks that failed),
 * and for request and lookup: ms|name|sum and ms|name|upper bound.
 */
export class Tally {
  readonly #contract: Contract;
  readonly #watchKinds: Distribution["kind"][];
  readonly #counts: Counts = {};
  // What every verdict touches is counted in arrays, and only gets its keys in `totals`.
  readonly #decisions = DECISIONS.map(() => 0);
  readonly #outcomes: number[];
  readonly #durations = {
    request: { sum: 0, buckets: DURATION_BOUNDS.map(() => 0) },
    lookup: { sum: 0, buckets: DURATION_BOUNDS.map(() => 0) },
  };
  readonly #fields = new FieldRecorder();
  readonly #history = new FieldRecorder();
  readonly #samples = new Map<string, Sample>();

  constructor(contract: Contract) {
    this.#contract = contract;
    this.#outcomes = Array(contract.rules.length * SLOTS).fill(0);
    this.#watchKinds = contract.watch.map((path) => kindOf(contract.schema.shape.at(path.steps)));
  }

  add(judgement: Judgement): void {
    const { verdict, results, facts } = judgement;
    increment(this.#decisions, DECISIONS.indexOf(verdict.decision));
    let index = 0;
    for (const { outcome, isShadow, margins } of results) {
      const rule = this.#contract.rules[index] as Rule;
      increment(this.#outcomes, index++ * SLOTS + Number(isShadow) * OUTCOMES.length + OUTCOMES.indexOf(outcome));
      if (margins)
        for (const margin of margins) {
          this.#fields.record(
            MARGIN_PREFIX + rule.id,
            "category",
            margin === 0 ? "exact" : margin < EDGE ? "inside" : "edge",
          );
        }
      if (rule.learns && outcome !== "skip" && isAccepted(verdict)) this.#learn(rule, judgement);
    }
    if (verdict.findings.length > 0 || verdict.shadow) this.#addFindings(judgement);
    if (!facts) return;
    this.#contract.watch.forEach((path, index) => {
      for (const { value } of selectFields(path, facts.value))
        this.#fields.record(path.text, this.#watchKinds[index] ?? "presence", value);
    });
  }

  addDuration(name: "request" | "lookup", ms: number): void {
    const duration = this.#durations[name];
    duration.sum += Math.max(0, ms);
    increment(
      duration.buckets,
      DURATION_BOUNDS.findIndex((bound) => ms <= bound),
    );
  }

  #addFindings(judgement: Judgement): void {
    const { findings, shadow = [] } = judgement.verdict;
    const keys = new Set<string>();
    const isBuiltIn = ({ rule }: Finding): boolean => !this.#contract.rules.some(({ id }) => id === rule);
    for (const finding of findings) {
      keys.add(`code|${finding.rule}|enforced|${finding.code}`);
      if (isBuiltIn(finding)) keys.add(`check|${finding.rule}`);
    }
    for (const { rule, code, severity } of shadow) {
      keys.add(`code|${rule}|shadow|${code}`);
      if (isAccepted(judgement.verdict) && (severity === "block" || severity === "escalate"))
        keys.add(`wouldStop|${rule}`);
    }
    for (const key of keys) addCount(this.#counts, key);
    // One sample for each cause, so that a common failure does not crowd out the rare ones.
    const [cause = ""] = keys;
    if (this.#samples.size < MAX_SAMPLES && !this.#samples.has(cause)) this.#samples.set(cause, sampleOf(judgement));
  }

  #learn(rule: Rule, { facts, job }: Judgement): void {
    if (!rule.learns || !facts || job.request.meta?.synthetic) return;
    const { path, per } = rule.learns;
    for (const { value, at } of selectFields(path, facts.value)) {
      if (isAbsent(value)) continue;
      const group =
        per && (selectFields(per, per.root === "value" ? facts.value : facts.context, at)[0]?.value ?? null);
      this.#history.record(limitName(rule.id, job.tenant, group), "number", value);
    }
  }

  totals(): Pick<RuleEvent, "counts" | "fields" | "history" | "learning" | "samples"> {
    const counts = { ...this.#counts };
    const name = (list: number[], keyOf: (index: number) => string): void => {
      for (const [index, count] of list.entries()) if (count > 0) counts[keyOf(index)] = count;
    };
    name(this.#decisions, (index) => `decision|${DECISIONS[index]}`);
    name(this.#outcomes, (index) => {
      const rule = this.#contract.rules[Math.floor(index / SLOTS)];
      return `rule|${rule?.id}|${rule?.severity}|${MODES[Math.floor((index % SLOTS) / OUTCOMES.length)]}|${OUTCOMES[index % OUTCOMES.length]}`;
    });
    for (const [timed, { sum, buckets }] of Object.entries(this.#durations)) {
      name(buckets, (index) => `ms|${timed}|${DURATION_BUCKETS_MS[index] ?? "+Inf"}`);
      if (buckets.some(Boolean)) counts[`ms|${timed}|sum`] = sum;
    }
    const learning = this.#contract.rules.flatMap(({ id, learns }) =>
      learns ? [[id, { quantile: learns.quantile, days: learns.days }]] : [],
    );
    return {
      counts,
      fields: this.#fields.toFields(),
      history: this.#history.toFields(),
      learning: Object.fromEntries(learning),
      samples: [...this.#samples.values()],
    };
  }
}
