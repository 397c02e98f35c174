import { defineKind } from "../../kind.ts";
import * as option from "../../options/index.ts";
import { callsMatching, listInMatching, MATCHING } from "../../shared/conversation.ts";

/**
 * With this call, the conversation has at most `max` calls to the tool. Those that the gate stopped do not count.
 * @example rule.callLimit("one-refund-an-order", { max: 1, matching: { orderId: "orderId" } })
 */
export const callLimit = defineKind({
  description: "a conversation has at most {max} such calls",
  level: "L5",
  options: {
    max: option.plain<number>(),
    /** The tools that share the limit. The default is the one that is called. */
    tools: option.optional(option.oneOrMany(option.plain<string>())),
    matching: MATCHING,
    /** Leave out the calls that ended in an error. Such a call may still have had its effect. */
    exceptFailed: option.flag,
  },
  positional: [],
  messages: { tooMany: { code: "TOO_MANY_CALLS", text: "The conversation may have at most {max} such calls." } },
  mistakes: ({ max, matching }) => [
    !(Number.isInteger(max) && max >= 1) && "`max` must be 1, 2, 3, ...",
    listInMatching(matching),
  ],
  traits: () => ({ readsConversation: true }),
  createCheck:
    ({ max, tools, matching, exceptFailed }, say) =>
    (run) => {
      if (!tools && run.tool === undefined) throw new TypeError("Nothing says which tool is called.");
      const earlier = callsMatching(run, tools ?? [run.tool ?? ""], matching);
      const counted = earlier.filter(({ state }) => state !== "stopped" && !(exceptFailed && state === "failed"));
      if (counted.length >= max)
        run.fail({ ...say("tooMany"), expected: `at most ${max}`, actual: counted.length + 1 });
    },
});
