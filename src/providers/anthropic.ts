import { endingLookup } from "./endings.ts";
import { objectsIn, type Provider, resultFor, textAfterTools, textOf } from "./provider.ts";

const stopEnding = endingLookup([
  { state: "completed", advice: "no", reasons: ["end_turn", "tool_use", "stop_sequence"] },
  { state: "incomplete", advice: "change", reasons: ["max_tokens", "model_context_window_exceeded"] },
  { state: "incomplete", advice: "continue", reasons: ["pause_turn", "compaction", "server_timeout"] },
  { state: "refused", advice: "no", reasons: ["refusal"] },
  { state: "failed", advice: "same", reasons: ["schema_enforcement_failed"] },
]);

export const anthropic: Provider = {
  recognises: (body) => body.type === "message" || (Array.isArray(body.content) && "stop_reason" in body),
  choices(body) {
    const all = objectsIn(body.content);
    // What precedes a fallback block came from a model that declined.
    const blocks = all.slice(all.findLastIndex((block) => block.type === "fallback") + 1);
    return [
      {
        ending: stopEnding(body.stop_reason),
        content: textAfterTools(blocks, ({ type }) => textOf(type)?.endsWith("tool_result") === true),
        toolCalls: blocks
          .filter((block) => block.type === "tool_use")
          .map((block) => ({ id: textOf(block.id), name: textOf(block.name), input: block.input })),
      },
    ];
  },
  followUp(body, { toolCalls }, feedback) {
    const blocks = objectsIn(body.content).map(({ parsed_output: _addedBySdk, ...block }) => block);
    // A streamed input that did not parse is still text.
    const content = blocks.map((block) => (typeof block.input === "string" ? { ...block, input: {} } : block));
    const results = toolCalls.map(({ id, input }, index) => ({
      type: "tool_result",
      tool_use_id: id,
      is_error: true,
      content: resultFor({ input }, feedback(index)),
    }));
    // The API refuses an empty turn.
    const answer = content.length > 0 ? [{ role: "assistant", content }] : [];
    return [...answer, { role: "user", content: results.length > 0 ? results : feedback() }];
  },
};
