import type { PathTo, RefsPath, TextPath } from "../contract/paths.ts";
import type { Rule, Scope } from "../contract/rule.ts";
import type { RuleRun } from "../engine/checks/rule-run.ts";
import { flatten } from "../values/collections.ts";
import { getKey } from "../values/json.ts";
import { type Path, type Position, parsePath, pointerOf } from "../values/path.ts";
import { compareTimes, isoTime, parseTime, type Time } from "../values/time.ts";
import { createRule, fieldRule, type RuleOptions } from "./create-rule.ts";
import { type Operand, operand, pathsOf, readOne } from "./operand.ts";
import { INVALID_TIME } from "./time.ts";
import { valueSet } from "./value-set.ts";

/** The referenced records exist. Required references are checked anyway; this gives the check an id and a severity. */
export function exists<S extends Scope>(
  id: string,
  name: keyof S["refs"] & string,
  options: RuleOptions<S> = {},
): Rule {
  return createRule(
    id,
    options,
    { kind: "exists", level: "L5", reads: [parsePath(`refs.${name}`)], guards: name },
    (run) => {
      for (const { failure } of run.missing(name)) run.fail(failure);
    },
  );
}

/** The path of the record, or of each record, that a path into a reference starts at. */
function recordPath(text: string): Path {
  return parsePath(/^refs\.[^.[]+(?:\[\])?/.exec(text)?.[0] ?? text);
}

/** Each value is covered by a cited record, and each cited record covers at least one value. */
export function covers<S extends Scope>(
  id: string,
  path: PathTo<S>,
  options: { by: RefsPath<S["refs"]> } & RuleOptions<S>,
): Rule {
  const [subject, coverage, records] = [operand(path), operand(options.by), recordPath(options.by)];
  const [covered, used] = [valueSet(coverage), valueSet(subject)];
  const rule = fieldRule(
    id,
    path,
    options,
    { kind: "covers", level: "L5", reads: coverage.paths },
    (value, run, at) => {
      const { has, values } = covered(run, at);
      return has(value)
        ? undefined
        : { code: "NOT_COVERED", message: "No cited record covers this value.", expected: values };
    },
  );
  const converse = createRule(id, options, { kind: "covers", level: "L5", reads: subject.paths }, (run, applies) => {
    const { has, values } = used(run, undefined);
    const isDue = values.length > 0 && subject.paths.every((each) => run.select(each).some(({ at }) => applies(at)));
    for (const record of isDue ? run.select(records) : []) {
      if (flatten(coverage.values(run, record.at)).some(has)) continue;
      const message = "A cited record has no bearing on this output.";
      run.fail({
        code: "IRRELEVANT_REFERENCE",
        path: run.citing(records, record),
        message,
        expected: values,
        actual: getKey(record.value, "id"),
      });
    }
  });
  return {
    ...rule,
    check(run) {
      rule.check(run);
      converse.check(run);
    },
  };
}

export interface InForceOptions<S extends Scope> extends RuleOptions<S> {
  /** The record's first and last day or instant. One with no value leaves that end open. */
  from: RefsPath<S["refs"], string>;
  until?: RefsPath<S["refs"], string>;
  /** The default is now. */
  at?: TextPath<S>;
}

function timeAt(source: Operand, run: RuleRun, at: Position): Time | undefined {
  const text = readOne(source, run, at);
  const time = text === undefined ? undefined : parseTime(String(text));
  if (text !== undefined && !time) throw new RangeError(`${source.label} is not a time.`);
  return time;
}

/** Each cited record is in force at the time. */
export function inForce<S extends Scope>(id: string, options: InForceOptions<S>): Rule {
  const [from, until, when] = [operand(options.from), operand(options.until), operand(options.at)];
  const records = recordPath(options.from);
  return createRule(
    id,
    options,
    { kind: "inForce", level: "L5", reads: [records, ...pathsOf(from, until, when)] },
    (run, applies) => {
      const text = options.at && readOne(when, run, undefined);
      const moment = options.at ? parseTime(String(text)) : { epochMs: run.nowMs, offsetMinutes: 0 };
      if (options.at && text !== undefined && !moment)
        run.fail({ ...INVALID_TIME, path: when.paths[0] && pointerOf(when.paths[0]), actual: text });
      for (const record of moment ? run.select(records) : []) {
        const [start, end] = [timeAt(from, run, record.at), timeAt(until, run, record.at)];
        const isOutside =
          moment && ((start && compareTimes(moment, start) < 0) || (end && compareTimes(moment, end) > 0));
        if (!isOutside || !applies(record.at)) continue;
        run.fail({
          code: "NOT_IN_FORCE",
          path: run.citing(records, record),
          message: "The cited record is not in force at the time.",
          expected: `in force at ${isoTime(moment.epochMs)}`,
          actual: `from ${readOne(from, run, record.at) ?? "always"} until ${readOne(until, run, record.at) ?? "further notice"}`,
        });
      }
    },
  );
}
