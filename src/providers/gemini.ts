import { endingLookup, REFUSAL } from "./endings.ts";
import { objectAt, objectsIn, type Provider, textAfterTools, textOf } from "./provider.ts";

// Vertex AI sends the reasons as integers when asked to.
const finishEnding = endingLookup([
  { state: "completed", advice: "no", reasons: ["STOP", "1"] },
  { state: "incomplete", advice: "change", reasons: ["MAX_TOKENS", "2"] },
  { state: "incomplete", advice: "continue", reasons: ["CONTINUATION"] },
  {
    state: "refused",
    advice: "no",
    reasons: [
      "SAFETY",
      "BLOCKLIST",
      "PROHIBITED_CONTENT",
      "SPII",
      "IMAGE_SAFETY",
      "IMAGE_PROHIBITED_CONTENT",
      "MODEL_ARMOR",
      "ESCALATION",
      "PUP_LIMITED_DISABLED",
    ],
  },
  { state: "refused", advice: "change", reasons: ["RECITATION", "IMAGE_RECITATION", "LANGUAGE"] },
  {
    state: "failed",
    advice: "same",
    reasons: [
      "MALFORMED_FUNCTION_CALL",
      "MALFORMED_RESPONSE",
      "UNEXPECTED_TOOL_CALL",
      "OTHER",
      "IMAGE_OTHER",
      "NO_IMAGE",
    ],
  },
  { state: "failed", advice: "change", reasons: ["TOO_MANY_TOOL_CALLS", "MISSING_THOUGHT_SIGNATURE"] },
]);

export const gemini: Provider = {
  recognises: (body) => "candidates" in body || "promptFeedback" in body || "usageMetadata" in body,
  choices(body) {
    const { blockReason } = objectAt(body, "promptFeedback");
    if (blockReason) return [{ ending: { ...REFUSAL, reason: textOf(blockReason) }, content: "", toolCalls: [] }];
    return objectsIn(body.candidates).map((candidate) => {
      const parts = objectsIn(objectAt(candidate, "content").parts).filter((part) => part.thought !== true);
      return {
        ending: finishEnding(candidate.finishReason),
        content: textAfterTools(parts, (part) => "codeExecutionResult" in part || "toolResponse" in part),
        toolCalls: objectsIn(parts.map((part) => part.functionCall)).map((call) => ({
          id: textOf(call.id),
          name: textOf(call.name),
          input: call.args,
        })),
      };
    });
  },
  followUp(body, { toolCalls }, feedback) {
    const results = toolCalls.map(({ id, name }, index) => ({
      functionResponse: { id, name, response: { error: feedback(index) } },
    }));
    const content = objectAt(objectsIn(body.candidates)[0], "content");
    const answer = objectsIn(content.parts).length > 0 ? [{ ...content, role: "model" }] : [];
    return [...answer, { role: "user", parts: results.length > 0 ? results : [{ text: feedback() }] }];
  },
};
