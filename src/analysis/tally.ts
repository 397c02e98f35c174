import type { Contract } from "../contract/contract.ts";
import type { Learning, Rule } from "../contract/rule.ts";
import { fieldOf } from "../contract/toolset.ts";
import { limitName } from "../engine/checks/controls.ts";
import type { Judgement } from "../engine/verdict/conclude.ts";
import type { Verdict } from "../engine/verdict/verdict.ts";
import { isAccepted } from "../engine/verdict/verdict.ts";
import { isAbsent } from "../values/json.ts";
import type { Path } from "../values/path.ts";
import { selectFields } from "../values/path.ts";
import type { Counts, Distribution } from "./distribution.ts";
import { addCount } from "./distribution.ts";
import { MARGIN_PREFIX } from "./drift.ts";
import type { RuleEvent, Sample } from "./event.ts";
import { FieldRecorder, kindOf } from "./field-recorder.ts";
import { sampleOf } from "./redact.ts";

export const DURATION_BUCKETS_MS = [1, 2, 5, 10, 25, 50, 100, 250, 500, 1_000, 2_500, 10_000];
/** A difference that uses this share of its tolerance is at the edge. */
const EDGE = 0.8;

function marginBand(margin: number): string {
  if (margin === 0) return "exact";
  return margin < EDGE ? "inside" : "edge";
}

/**
 * Adds up the verdicts of one contract. Its counts are stored under these keys:
 * decision|PASS, rule|id|severity|mode|outcome, code|id|mode|CODE, wouldStop|id, check|id (built-in checks that failed),
 * and for request and lookup: ms|name|sum and ms|name|upper bound.
 */
export class Tally {
  readonly #contract: Contract;
  readonly #watched: { name: string; path: Path; kind: Distribution["kind"] }[];
  readonly #counts: Counts = {};
  /** In the order of the contract's rules, as a judgement's results are. */
  readonly #rules: { rule: Rule; enforced: Counts; shadow: Counts }[];
  readonly #fields = new FieldRecorder();
  readonly #history = new FieldRecorder();
  readonly #samples = new Map<string, Sample>();

  constructor(contract: Contract) {
    this.#contract = contract;
    this.#rules = contract.rules.map((rule) => ({ rule, enforced: {}, shadow: {} }));
    this.#watched = contract.watch.map((path) => ({
      name: fieldOf(contract, path.text),
      path,
      kind: kindOf(contract.schema.shape.at(path.steps)),
    }));
  }

  add(judgement: Judgement): void {
    this.addVerdict(judgement.verdict);
    this.#addSample(judgement);
    this.#addResults(judgement);
    if (!judgement.facts) return;
    for (const { name, path, kind } of this.#watched) {
      for (const { value } of selectFields(path, judgement.facts.value)) this.#fields.record(name, kind, value);
    }
  }

  /** One for each rule that fails, so that neither common failures nor rare ones crowd out the others. */
  #addSample(judgement: Judgement): void {
    const { findings, shadow = [] } = judgement.verdict;
    if (findings.length + shadow.length === 0) return;
    const unsampled = [...findings, ...shadow].map(({ rule }) => rule).filter((rule) => !this.#samples.has(rule));
    const sample = unsampled.length > 0 ? sampleOf(judgement) : undefined;
    for (const { rule } of sample?.findings ?? []) this.#samples.getOrInsertComputed(rule, () => sample as Sample);
  }

  /** Counts what the verdict itself shows. */
  addVerdict(verdict: Verdict): void {
    addCount(this.#counts, `decision|${verdict.decision}`);
    const keys = new Set<string>();
    for (const { rule, code } of verdict.findings) {
      keys.add(`code|${rule}|enforced|${code}`);
      const isBuiltIn = !this.#contract.rules.some(({ id }) => id === rule);
      if (isBuiltIn) keys.add(`check|${rule}`);
    }
    for (const { rule, code, severity } of verdict.shadow ?? []) {
      keys.add(`code|${rule}|shadow|${code}`);
      const wouldStop = severity === "block" || severity === "escalate";
      if (wouldStop && isAccepted(verdict)) keys.add(`wouldStop|${rule}`);
    }
    for (const key of keys) addCount(this.#counts, key);
  }

  addDuration(name: "request" | "lookup", ms: number): void {
    addCount(this.#counts, `ms|${name}|sum`, Math.max(0, ms));
    addCount(this.#counts, `ms|${name}|${DURATION_BUCKETS_MS.find((bound) => ms <= bound) ?? "+Inf"}`);
  }

  #addResults(judgement: Judgement): void {
    for (const [index, { rule, enforced, shadow }] of this.#rules.entries()) {
      const result = judgement.results[index];
      if (!result) return;
      addCount(result.isShadow ? shadow : enforced, result.outcome);
      for (const margin of result.margins) this.#fields.record(MARGIN_PREFIX + rule.id, "category", marginBand(margin));
      if (rule.learns && result.outcome !== "skip") this.#learn(rule.id, rule.learns, judgement);
    }
  }

  #learn(ruleId: string, { path, per }: Learning, { facts, job, verdict }: Judgement): void {
    if (!facts || !isAccepted(verdict) || job.request.meta?.synthetic) return;
    const groupRoot = per?.root === "value" ? facts.value : facts.context;
    for (const { value, at } of selectFields(path, facts.value)) {
      if (isAbsent(value)) continue;
      const group = per && (selectFields(per, groupRoot, at)[0]?.value ?? null);
      this.#history.record(limitName(ruleId, job.tenant, group), "number", value);
    }
  }

  totals(): Pick<RuleEvent, "counts" | "fields" | "history" | "learning" | "samples"> {
    const counts = { ...this.#counts };
    const learning: RuleEvent["learning"] = {};
    for (const { rule, ...modes } of this.#rules) {
      for (const [mode, outcomes] of Object.entries(modes)) {
        for (const [outcome, count] of Object.entries(outcomes)) {
          counts[`rule|${rule.id}|${rule.severity}|${mode}|${outcome}`] = count;
        }
      }
      if (rule.learns) learning[rule.id] = { quantile: rule.learns.quantile, days: rule.learns.days };
    }
    const samples = [...new Set(this.#samples.values())];
    return { counts, fields: this.#fields.toFields(), history: this.#history.toFields(), learning, samples };
  }
}
