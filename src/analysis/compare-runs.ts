import type { Judgement } from "../engine/verdict/conclude.ts";
import { isObject } from "../values/json.ts";
import { fromPointer } from "../values/pointer.ts";
import { driftBetween, driftOf, type FieldDrift } from "./drift.ts";
import { FieldRecorder, kindOf } from "./field-recorder.ts";
import { fieldName, placesIn } from "./leaves.ts";
import type { ReplayLine } from "./replay.ts";
import { Scoreboard, Scores, stoppingFindings } from "./scoreboard.ts";

/** One side of a comparison. */
export class Run {
  readonly scores = new Scoreboard();
  readonly byField = new Scores();
  readonly values = new FieldRecorder();

  add({ verdict, facts, job, model }: Judgement, label: ReplayLine["label"]): void {
    this.scores.add(verdict, label, model);
    for (const field of new Set(stoppingFindings(verdict).map(({ path }) => fieldName(fromPointer(path)))))
      this.byField.add(field || "(whole)", label, true);
    for (const { field, value, shape } of facts
      ? placesIn(facts.value, job.contract.schema.shape, (length) => Array(length).keys())
      : []) {
      if (!Array.isArray(value) && !isObject(value) && !shape.admits("object") && !shape.admits("array"))
        this.values.record(field, kindOf(shape), value);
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

/** `tolerance` is how far a share may worsen. */
export function compareRuns(before: Run, after: Run, tolerance: number): Comparison {
  const [was, is] = [before.scores.total, after.scores.total];
  const change = (name: string, earlier: number, later: number, counts = true): Change => {
    const shares = { before: earlier / was.outputs, after: later / is.outputs };
    return { name, ...shares, isRegression: counts && shares.after - shares.before > tolerance };
  };
  // With labels, stopping more is right if it is the wrong outputs that are stopped.
  const isLabelled = [was, is].every(({ right, wrong, outputs }) => right + wrong === outputs);
  const changes = (earlier: Scores, later: Scores): Change[] => {
    const [a, b] = [earlier.toJSON(), later.toJSON()];
    return Object.keys({ ...a, ...b })
      .sort()
      .map((name) => change(name, a[name]?.stopped ?? 0, b[name]?.stopped ?? 0, !isLabelled));
  };
  const overall = [
    change("stopped", was.stopped, is.stopped, !isLabelled),
    ...(isLabelled
      ? [
          change("wrong", was.wrong, is.wrong),
          change("wrong and accepted", was.wrong - was.caught, is.wrong - is.caught),
          change("right and stopped", was.wronglyStopped, is.wronglyStopped),
        ]
      : []),
  ];

  const baseline = before.values.toFields();
  const drift = driftBetween(baseline, after.values.toFields()).map((field) => {
    const earlier = baseline[field.field];
    // A field that was constant already has not got worse.
    const known = earlier ? driftOf(field.field, undefined, earlier).alerts : [];
    return { ...field, isRegression: field.alerts.some((alert) => !known.includes(alert)) };
  });
  const [rules, fields] = [changes(before.scores.byRule, after.scores.byRule), changes(before.byField, after.byField)];
  const hasRegressed = [...overall, ...rules, ...fields, ...drift].some(({ isRegression }) => isRegression);
  return { outputs: { before: was.outputs, after: is.outputs }, overall, rules, fields, drift, hasRegressed };
}
