import { SECOND } from "../../../values/time.ts";
import { defineKind } from "../../kind.ts";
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
  },
  positional: ["end"],
  messages: {
    ...TIME_MESSAGES,
    outOfRange: { code: "OUT_OF_RANGE", text: "The time since {since} is out of bounds." },
  },
  mistakes: ({ min, max }) => [max && min.ms > max.ms && "its min is above its max."],
  createCheck: ({ end, since, min, max }, say) =>
    eachTimeAgainst(end, since, say, (time, start) => {
      const lengthMs = time.epochMs - start.epochMs;
      const actual = `${lengthMs / SECOND}s`;
      if (lengthMs < min.ms) return { ...say("outOfRange"), expected: `at least ${min.text}`, actual };
      if (max && lengthMs > max.ms) return { ...say("outOfRange"), expected: `at most ${max.text}`, actual };
      return undefined;
    }),
});
