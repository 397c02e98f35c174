import type { RuleRun } from "../../../engine/checks/rule-run.ts";
import type { Position } from "../../../values/path.ts";
import { pointerOf } from "../../../values/path.ts";
import type { Time } from "../../../values/time.ts";
import { compareTimes, isoTime, parseTime } from "../../../values/time.ts";
import { defineKind } from "../../kind.ts";
import type { Operand } from "../../operands/operand.ts";
import { readOne } from "../../operands/operand.ts";
import * as option from "../../options/index.ts";
import { recordsOf } from "../../shared/lists.ts";
import { TIME_FORMS, TIME_MESSAGES } from "../../shared/times.ts";

/** An end of a record's period, if it has one. */
function readEnd(end: Operand | undefined, run: RuleRun, at: Position): { text: unknown; time: Time } | undefined {
  const text = readOne(end, run, at);
  if (text === undefined) return undefined;
  const time = parseTime(String(text));
  if (!time) throw new RangeError(`${end?.label} is not a time.`);
  return { text, time };
}

/**
 * Each cited record is in force at the time.
 * @example rule.inForce("policies-in-force", { from: "refs.policies[].from", until: "refs.policies[].until" })
 */
export const inForce = defineKind({
  description: "each record is in force from {from}",
  level: "L5",
  options: {
    /** The record's first day or instant. One with no value leaves that end open. */
    from: option.operand("recordTextPath"),
    /** Its last. */
    until: option.optional(option.operand("recordTextPath")),
    /** The default is now. */
    at: option.optional(option.operand("textPath")),
  },
  positional: [],
  messages: {
    notATime: TIME_MESSAGES.notATime,
    notInForce: { code: "NOT_IN_FORCE", text: "The cited record is not in force at the time." },
  },
  subjects: ({ from }) => [recordsOf(from)],
  createCheck({ from, until, at }, say) {
    const records = recordsOf(from);

    function readMoment(run: RuleRun): Time | undefined {
      if (!at) return { epochMs: run.nowMs, offsetMinutes: 0 };
      const text = readOne(at, run, undefined);
      if (text === undefined) return undefined;
      const time = parseTime(String(text));
      const path = at.paths[0] && pointerOf(at.paths[0]);
      if (!time) run.fail({ ...say("notATime"), path, expected: TIME_FORMS, actual: text });
      return time;
    }

    return (run, applies) => {
      const moment = readMoment(run);
      if (!moment) return;
      for (const record of run.select(records)) {
        const start = readEnd(from, run, record.at);
        const end = readEnd(until, run, record.at);
        const isEarly = start && compareTimes(moment, start.time) < 0;
        const isLate = end && compareTimes(moment, end.time) > 0;
        if (!(isEarly || isLate) || !applies(record.at)) continue;
        run.fail({
          ...say("notInForce"),
          path: run.citing(records, record),
          expected: `in force at ${isoTime(moment.epochMs)}`,
          actual: `from ${start?.text ?? "always"} until ${end?.text ?? "further notice"}`,
        });
      }
    };
  },
});
