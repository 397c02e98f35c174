import { endingLookup } from "./endings.ts";
import { objectAt, objectsIn, type Provider, textAfterTools, textOf } from "./provider.ts";

const stopEnding = endingLookup([
  { state: "completed", advice: "no", reasons: ["end_turn", "tool_use", "stop_sequence"] },
  { state: "incomplete", advice: "change", reasons: ["max_tokens", "model_context_window_exceeded"] },
  { state: "refused", advice: "no", reasons: ["guardrail_intervened", "content_filtered"] },
  { state: "failed", advice: "same", reasons: ["malformed_model_output", "malformed_tool_use"] },
]);

/** Bedrock's Converse API. Its blocks are told apart by key, not by a type field. */
export const bedrock: Provider = {
  recognises: (body) => "stopReason" in body || "message" in objectAt(body, "output"),
  choices(body) {
    const blocks = objectsIn(objectAt(body.output, "message").content);
    const withCitedText = blocks.flatMap((block) => [block, ...objectsIn(objectAt(block, "citationsContent").content)]);
    return [
      {
        ending: stopEnding(body.stopReason),
        content: textAfterTools(withCitedText, (block) => "toolResult" in block),
        toolCalls: objectsIn(blocks.map((block) => block.toolUse))
          .filter((call) => call.type !== "server_tool_use")
          .map((call) => ({ id: textOf(call.toolUseId), name: textOf(call.name), input: call.input })),
      },
    ];
  },
  followUp(body, { toolCalls }, feedback) {
    const results = toolCalls.map(({ id }, index) => ({
      toolResult: { toolUseId: id, status: "error", content: [{ text: feedback(index) }] },
    }));
    const message = objectAt(body.output, "message");
    const answer = objectsIn(message.content).length > 0 ? [message] : [];
    return [...answer, { role: "user", content: results.length > 0 ? results : [{ text: feedback() }] }];
  },
};
