import type { TextPath } from "../contract/paths.ts";
import type { Rule, Scope } from "../contract/rule.ts";
import type { RuleRun } from "../engine/checks/rule-run.ts";
import type { OneOrMany } from "../values/collections.ts";
import type { Position } from "../values/path.ts";
import {
  compareTimes,
  type Duration,
  durationMs,
  endOf,
  isoTime,
  MINUTE,
  parseTime,
  SECOND,
  type Time,
} from "../values/time.ts";
import { type FieldFailure, fieldRule, type RuleOptions } from "./create-rule.ts";
import { type Operand, operand, readOne } from "./operand.ts";

type TimeTest = (time: Time, run: RuleRun, at: Position) => FieldFailure | undefined;

export const INVALID_TIME: FieldFailure = {
  code: "INVALID_TIME",
  message: "The value is not a real date, or a time with its offset.",
  expected: "YYYY-MM-DD or YYYY-MM-DDThh:mm:ss±hh:mm",
};

function timeRule<S>(
  id: string,
  paths: OneOrMany<string>,
  options: RuleOptions<S>,
  kind: Omit<Parameters<typeof fieldRule>[3], "level">,
  test: TimeTest,
): Rule {
  return fieldRule(id, paths, options, { ...kind, level: "L5" }, (value, run, at) => {
    const time = parseTime(String(value));
    return time ? test(time, run, at) : INVALID_TIME;
  });
}

/** Compares a time with another that the rule reads, which may be missing or malformed too. */
function against(
  other: Operand,
  test: (time: Time, otherTime: Time, text: unknown) => FieldFailure | undefined,
): TimeTest {
  return (time, run, at) => {
    const text = readOne(other, run, at);
    if (text === undefined) return undefined;
    const otherTime = parseTime(String(text));
    return otherTime
      ? test(time, otherTime, text)
      : { ...INVALID_TIME, message: `${other.label} is not a real time.`, actual: text };
  };
}

const optionalMs = (duration: Duration | undefined, fallback: number): number =>
  duration === undefined ? fallback : durationMs(duration);

/** One time is not before another, whatever their offsets. With `strict`, they may not be equal either. */
export function after<S extends Scope>(
  id: string,
  later: TextPath<S>,
  earlier: TextPath<S>,
  options: { strict?: boolean } & RuleOptions<S> = {},
): Rule {
  const other = operand(earlier);
  const test = against(other, (time, start, text) => {
    const order = compareTimes(time, start);
    if (options.strict ? order > 0 : order >= 0) return undefined;
    const words = options.strict ? "after" : "not before";
    return { code: "OUT_OF_ORDER", message: `${later} must be ${words} ${earlier}.`, expected: `${words} ${text}` };
  });
  return timeRule(id, later, options, { kind: "after", reads: other.paths }, test);
}

export interface DurationOptions<S extends Scope> extends RuleOptions<S> {
  since: TextPath<S>;
  /** The default is "0s". */
  min?: Duration;
  max?: Duration;
}

/** The time from `since` to this field lies within bounds. */
export function duration<S extends Scope>(id: string, end: TextPath<S>, options: DurationOptions<S>): Rule {
  const start = operand(options.since);
  const [min, max] = [optionalMs(options.min, 0), optionalMs(options.max, Infinity)];
  const test = against(start, (time, since) => {
    const length = time.epochMs - since.epochMs;
    if (length >= min && length <= max) return undefined;
    const expected = length < min ? `at least ${options.min ?? "0s"}` : `at most ${options.max}`;
    return {
      code: "OUT_OF_RANGE",
      message: `The time since ${start.label} is out of bounds.`,
      expected,
      actual: `${length / SECOND}s`,
    };
  });
  return timeRule(
    id,
    end,
    options,
    { kind: "duration", reads: start.paths, mistakes: [min > max && "its min is above its max."] },
    test,
  );
}

/** A time lies no further in the past or the future than given. A date counts as its whole day in UTC. */
export function nearNow<S extends Scope>(
  id: string,
  paths: OneOrMany<TextPath<S>>,
  options: { past?: Duration; future?: Duration } & RuleOptions<S>,
): Rule {
  const [past, future] = [optionalMs(options.past, Infinity), optionalMs(options.future, Infinity)];
  const mistakes = [past === Infinity && future === Infinity && "it has no bounds."];
  return timeRule(id, paths, options, { kind: "nearNow", mistakes }, (time, run) => {
    const now = run.nowMs;
    if (endOf(time) < now - past)
      return {
        code: "TOO_OLD",
        message: "The time is too far in the past.",
        expected: `not before ${isoTime(now - past)}`,
      };
    if (time.epochMs <= now + future) return undefined;
    return {
      code: "TOO_FAR_AHEAD",
      message: "The time is too far in the future.",
      expected: `not after ${isoTime(now + future)}`,
    };
  });
}

/** A time falls on a whole step of its own clock, such as "15m". */
export function granularity<S extends Scope>(
  id: string,
  paths: OneOrMany<TextPath<S>>,
  step: Duration,
  options: RuleOptions<S> = {},
): Rule {
  const stepMs = durationMs(step);
  return timeRule(
    id,
    paths,
    options,
    { kind: "granularity", mistakes: [stepMs === 0 && "its step is zero."] },
    (time) => {
      if ((time.epochMs + (time.offsetMinutes ?? 0) * MINUTE) % stepMs === 0) return undefined;
      return {
        code: "TOO_FINE",
        message: "The time does not fall on a whole step.",
        expected: `a multiple of ${step}`,
      };
    },
  );
}

function offsetText(minutes: number): string {
  return `${minutes < 0 ? "-" : "+"}${isoTime(Math.abs(minutes) * MINUTE).slice(11, 16)}`;
}

/** All times have one offset or, given an IANA `zone`, each has the offset that the zone had at that instant. */
export function sameZone<S extends Scope>(
  id: string,
  paths: OneOrMany<TextPath<S>>,
  options: { zone?: string } & RuleOptions<S> = {},
): Rule {
  const format = options.zone && new Intl.DateTimeFormat("en", { timeZone: options.zone, timeZoneName: "longOffset" });
  return timeRule(id, paths, options, { kind: "sameZone" }, ({ epochMs, offsetMinutes }, run) => {
    if (offsetMinutes === undefined) return undefined;
    const actual = offsetText(offsetMinutes);
    const expected = format ? format.format(epochMs).split("GMT")[1] || "+00:00" : run.once(paths, () => actual);
    return actual === expected
      ? undefined
      : { code: "MIXED_ZONES", message: "The time has another offset than expected.", expected, actual };
  });
}
