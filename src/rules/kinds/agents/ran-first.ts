import { defineKind } from "../../kind.ts";
import * as option from "../../options/index.ts";
import { callsMatching, listInMatching, MATCHING } from "../../shared/conversation.ts";

/**
 * One of these tools was called earlier in the conversation, and gave a result that is no error.
 * @example rule.ranFirst("looked-up", "find_order", { matching: { id: "orderId" } })
 */
export const ranFirst = defineKind({
  description: "{tools} has run before",
  level: "L5",
  options: { tools: option.oneOrMany(option.plain<string>()), matching: MATCHING },
  positional: ["tools"],
  messages: { notRun: { code: "TOOL_NOT_RUN", text: "{tools} must be called for this first, and must succeed." } },
  mistakes: ({ tools, matching }) => [tools.length === 0 && "it names no tool.", listInMatching(matching)],
  subjects: () => [],
  traits: () => ({ readsConversation: true }),
  createCheck:
    ({ tools, matching }, say) =>
    (run) => {
      const calls = callsMatching(run, tools, matching);
      if (calls.some(({ state }) => state === "succeeded")) return;
      run.fail({ ...say("notRun"), expected: "a call that succeeded", actual: calls.at(-1)?.state ?? "no such call" });
    },
});
