import { compareTimes } from "../../../values/time.ts";
import { defineKind } from "../../kind.ts";
import * as option from "../../options/index.ts";
import { eachTimeAgainst, TIME_MESSAGES } from "../../shared/times.ts";

/**
 * One time is not before another, whatever their offsets. With `strict`, they may not be equal either.
 * @example rule.after("due-after-issue", "dueDate", "issueDate")
 */
export const after = defineKind({
  description: "{later} is not before {earlier}",
  level: "L5",
  options: { later: option.path("textPath"), earlier: option.operand("textPath"), strict: option.flag },
  positional: ["later", "earlier"],
  messages: { ...TIME_MESSAGES, outOfOrder: { code: "OUT_OF_ORDER", text: "{later} must be {relation} {earlier}." } },
  createCheck: ({ later, earlier, strict }, say) =>
    eachTimeAgainst(later, earlier, say, (time, start, startText) => {
      const order = compareTimes(time, start);
      if (strict ? order > 0 : order >= 0) return undefined;
      const relation = strict ? "after" : "not before";
      return { ...say("outOfOrder", { relation }), expected: `${relation} ${startText}` };
    }),
});
