import { DAY, SECOND } from "../../../values/time.ts";
import { defineKind } from "../../kind.ts";
import { readNumber } from "../../operands/operand.ts";
import * as option from "../../options/index.ts";
import { eachTimeAgainst, TIME_MESSAGES } from "../../shared/times.ts";

/**
 * The time from `since` to this field lies within bounds.
 * @example rule.duration("shift-length", "end", { since: "start", min: "15m", max: "8h" })
 */
export const duration = defineKind({
  description: "the time from {since} to {end} is within bounds",
  level: "L5",
  options: {
    end: option.path("textPath"),
    since: option.operand("textPath"),
    /** The default is "0s". */
    min: option.withDefault(option.duration, "0s"),
    max: option.optional(option.duration),
    /** The number of days that it must be, such as a field for the nights of a stay. */
    days: option.optional(option.operand("amount")),
  },
  positional: ["end"],
  messages: {
    ...TIME_MESSAGES,
    outOfRange: { code: "OUT_OF_RANGE", text: "The time since {since} is out of bounds." },
    notDays: { code: "MISMATCH", text: "The days since {since} are not as many as {days} says." },
  },
  mistakes: ({ min, max }) => [max && min.ms > max.ms && "its min is above its max."],
  createCheck: ({ end, since, min, max, days }, say) =>
    eachTimeAgainst(end, since, say, (time, start, _text, run, at) => {
      const lengthMs = time.epochMs - start.epochMs;
      const actual = `${lengthMs / SECOND}s`;
      if (lengthMs < min.ms) return { ...say("outOfRange"), expected: `at least ${min.text}`, actual };
      if (max && lengthMs > max.ms) return { ...say("outOfRange"), expected: `at most ${max.text}`, actual };
      const count = readNumber(days, run, at);
      if (!count || count.times(DAY).eq(lengthMs)) return undefined;
      return { ...say("notDays", { days: days?.label }), expected: `${count} days`, actual: `${lengthMs / DAY} days` };
    }),
});
