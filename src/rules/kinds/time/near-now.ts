import { endOf, isoTime } from "../../../values/time.ts";
import { defineKind } from "../../kind.ts";
import * as option from "../../options/index.ts";
import { eachTime, TIME_MESSAGES } from "../../shared/times.ts";

/**
 * A time lies no further in the past or the future than given. A date counts as its whole day in UTC.
 * @example rule.nearNow("recent", "date", { past: "30d", future: "5m" })
 */
export const nearNow = defineKind({
  description: "{fields} is near the present",
  level: "L5",
  options: {
    fields: option.paths("textPath"),
    past: option.optional(option.duration),
    future: option.optional(option.duration),
  },
  positional: ["fields"],
  messages: {
    ...TIME_MESSAGES,
    tooOld: { code: "TOO_OLD", text: "The time is too far in the past." },
    tooFarAhead: { code: "TOO_FAR_AHEAD", text: "The time is too far in the future." },
  },
  mistakes: ({ past, future }) => [!past && !future && "it has no bounds."],
  createCheck: ({ fields, past, future }, say) =>
    eachTime(fields, say, (time, run) => {
      const earliest = run.nowMs - (past?.ms ?? Infinity);
      const latest = run.nowMs + (future?.ms ?? Infinity);
      if (endOf(time) < earliest) return { ...say("tooOld"), expected: `not before ${isoTime(earliest)}` };
      if (time.epochMs > latest) return { ...say("tooFarAhead"), expected: `not after ${isoTime(latest)}` };
      return undefined;
    }),
});
