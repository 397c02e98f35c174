import { endingLookup } from "./endings.ts";
import { errorEnding } from "./errors.ts";
import { joinText, objectsIn, type Provider, textOf } from "./provider.ts";

const statusEnding = endingLookup([
  { state: "completed", advice: "no", reasons: ["completed", "requires_action"] },
  { state: "incomplete", advice: "change", reasons: ["incomplete", "budget_exceeded"] },
  { state: "incomplete", advice: "continue", reasons: ["queued", "in_progress", "requires_continuation"] },
  { state: "failed", advice: "no", reasons: ["cancelled"] },
  { state: "failed", advice: "same", reasons: ["failed"] },
]);

/** Gemini's Interactions API, whose answer is a list of steps. */
export const geminiInteractions: Provider = {
  recognises: (body) => body.object === "interaction" || (Array.isArray(body.steps) && "status" in body),
  choices(body) {
    const steps = newSteps(body.steps);
    // What the model said before a tool or a thought is narration.
    const outputs = steps.slice(steps.findLastIndex(({ type }) => String(type).endsWith("_result")) + 1);
    const said = outputs.filter(({ type }) => type === "model_output");
    const failure = said.map((step) => errorEnding(step)).find(Boolean);
    return [
      {
        ending: failure ?? statusEnding(body.status),
        content: joinText(said.flatMap(({ content }) => objectsIn(content)).filter(({ type }) => type === "text")),
        toolCalls: steps
          .filter(({ type }) => type === "function_call")
          .map((step) => ({ id: textOf(step.id), name: textOf(step.name), input: step.arguments })),
      },
    ];
  },
  followUp(body, { toolCalls }, feedback) {
    const results = toolCalls.map(({ id, name }, index) => ({
      type: "function_result",
      call_id: id,
      name,
      is_error: true,
      result: feedback(index),
    }));
    const asking = { type: "user_input", content: [{ type: "text", text: feedback() }] };
    return [...newSteps(body.steps), ...(results.length > 0 ? results : [asking])];
  },
};

/** A stored interaction also lists its input. */
function newSteps(all: unknown): Record<string, unknown>[] {
  const steps = objectsIn(all);
  return steps.slice(steps.findLastIndex(({ type }) => type === "user_input" || type === "function_result") + 1);
}
