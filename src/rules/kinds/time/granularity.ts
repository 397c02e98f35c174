import { MINUTE } from "../../../values/time.ts";
import { defineKind } from "../../kind.ts";
import * as option from "../../options/index.ts";
import { eachTime, TIME_MESSAGES } from "../../shared/times.ts";

/**
 * A time falls on a whole step of its own clock.
 * @example rule.granularity("quarter-hours", "start", "15m")
 */
export const granularity = defineKind({
  description: "{fields} is a multiple of {step}",
  level: "L5",
  options: { fields: option.paths("textPath"), step: option.duration },
  positional: ["fields", "step"],
  messages: { ...TIME_MESSAGES, tooFine: { code: "TOO_FINE", text: "The time does not fall on a whole step." } },
  mistakes: ({ step }) => [step.ms === 0 && "its step is zero."],
  createCheck: ({ fields, step }, say) =>
    eachTime(fields, say, ({ epochMs, offsetMinutes = 0 }) => {
      const onItsClock = epochMs + offsetMinutes * MINUTE;
      return onItsClock % step.ms === 0 ? undefined : { ...say("tooFine"), expected: `a multiple of ${step.text}` };
    }),
});
