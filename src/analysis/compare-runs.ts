import { fieldOf } from "../contract/toolset.ts";
import type { Ruling } from "../engine/judge.ts";
import type { Judgement } from "../engine/verdict/conclude.ts";
import { isObject } from "../values/json.ts";
import { fromPointer } from "../values/pointer.ts";
import { driftBetween, driftOf, type FieldDrift } from "./drift.ts";
import { FieldRecorder, kindOf } from "./field-recorder.ts";
import { fieldName, type Place, placesIn } from "./leaves.ts";
import type { ReplayLine } from "./replay.ts";
import { modelOf } from "./replay.ts";
import { Scoreboard, Scores, stoppingFindings } from "./scoreboard.ts";

const everyIndex = (length: number): Iterable<number> => Array(length).keys();

function isLeaf({ value, shape }: Place): boolean {
  return !Array.isArray(value) && !isObject(value) && !shape.admits("object") && !shape.admits("array");
}

/** One side of a comparison. */
export class Run {
  readonly scores = new Scoreboard();
  readonly byField = new Scores();
  readonly values = new FieldRecorder();

  add(ruling: Ruling, label: ReplayLine["label"]): void {
    this.scores.add(ruling.verdict, label, modelOf(ruling));
    for (const judgement of ruling.judgements) this.#addFields(judgement, label);
  }

  #addFields({ verdict, facts, job: { contract } }: Judgement, label: ReplayLine["label"]): void {
    const stoppedFields = new Set(stoppingFindings(verdict).map(({ path }) => fieldName(fromPointer(path))));
    for (const field of stoppedFields) this.byField.add(fieldOf(contract, field || "(whole)"), label, true);
    if (!facts || contract.unchecked) return;
    for (const place of placesIn(facts.value, contract.schema.shape, everyIndex)) {
      if (isLeaf(place)) this.values.record(fieldOf(contract, place.field), kindOf(place.shape), place.value);
    }
  }
}

/** Shares of each side's outputs. */
export interface Change {
  name: string;
  before: number;
  after: number;
  isRegression: boolean;
}

export interface Comparison {
  outputs: { before: number; after: number };
  overall: Change[];
  rules: Change[];
  fields: Change[];
  drift: (FieldDrift & { isRegression: boolean })[];
  hasRegressed: boolean;
}

function compareValues(before: Run, after: Run): Comparison["drift"] {
  const baseline = before.values.toFields();
  return driftBetween(baseline, after.values.toFields()).map((drift) => {
    const earlier = baseline[drift.field];
    // A sum that was near its tolerance already has not got worse.
    const known = earlier ? driftOf(drift.field, undefined, earlier).alerts : [];
    return { ...drift, isRegression: drift.alerts.some((alert) => !known.includes(alert)) };
  });
}

/** `tolerance` is how far a share may worsen. */
export function compareRuns(before: Run, after: Run, tolerance: number): Comparison {
  const was = before.scores.total;
  const now = after.scores.total;
  const isLabelled = [was, now].every(({ right, wrong, outputs }) => right + wrong === outputs);

  function change(name: string, countBefore: number, countAfter: number): Change {
    const shares = { before: countBefore / was.outputs, after: countAfter / now.outputs };
    return { name, ...shares, isRegression: shares.after - shares.before > tolerance };
  }

  function changeInStops(name: string, countBefore: number, countAfter: number): Change {
    const stops = change(name, countBefore, countAfter);
    // With labels, stopping more is right if it is the wrong outputs that are stopped.
    return isLabelled ? { ...stops, isRegression: false } : stops;
  }

  function changesByName(scoresBefore: Scores, scoresAfter: Scores): Change[] {
    const earlier = scoresBefore.toJSON();
    const later = scoresAfter.toJSON();
    const names = Object.keys({ ...earlier, ...later }).sort();
    return names.map((name) => changeInStops(name, earlier[name]?.stopped ?? 0, later[name]?.stopped ?? 0));
  }

  const overall = [changeInStops("stopped", was.stopped, now.stopped)];
  if (isLabelled) {
    overall.push(
      change("wrong", was.wrong, now.wrong),
      change("wrong and accepted", was.wrong - was.caught, now.wrong - now.caught),
      change("right and stopped", was.wronglyStopped, now.wronglyStopped),
    );
  }
  const rules = changesByName(before.scores.byRule, after.scores.byRule);
  const fields = changesByName(before.byField, after.byField);
  const drift = compareValues(before, after);
  const hasRegressed = [...overall, ...rules, ...fields, ...drift].some(({ isRegression }) => isRegression);
  return { outputs: { before: was.outputs, after: now.outputs }, overall, rules, fields, drift, hasRegressed };
}
