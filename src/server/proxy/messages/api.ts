import type { Edits } from "../../../engine/turn/edits.ts";
import { type Body, objectAt, objectsIn } from "../../../providers/provider.ts";
import { parseJsonOrThrow } from "../../../values/parse-json.ts";
import { choiceOf, isJsonFormat, type ProxiedApi, toolNames } from "../api.ts";
import { MessageCollector } from "./collector.ts";
import { isThinking, MessageRelay } from "./relay.ts";

function editedBlocks(blocks: Body[], edits: Edits): Body[] {
  const lastText = blocks.findLast(({ type }) => type === "text");
  // What precedes a fallback block came from a model that declined, and was not judged.
  const judged = blocks.slice(blocks.findLastIndex(({ type }) => type === "fallback") + 1);
  const calls = judged.filter(({ type }) => type === "tool_use");

  function edit(block: Body): Body | undefined {
    if (block.type === "tool_use") {
      if (!calls.includes(block)) return undefined;
      const json = edits.arguments[calls.indexOf(block)];
      return json === undefined ? block : { ...block, input: parseJsonOrThrow(json) };
    }
    if (block.type !== "text")
      return edits.hidesReasoning && block.input ? { ...block, input: edits.redactIn(block.input) } : block;
    if (edits.answer !== undefined) return block === lastText ? { type: "text", text: edits.answer } : undefined;
    // A citation quotes the source.
    return edits.hidesReasoning ? { type: "text", text: edits.redact(String(block.text)) } : block;
  }

  // The signature of a thinking block covers all that came before it.
  let mayKeepThinking = !edits.hidesReasoning && !edits.followsHidden;
  return blocks.flatMap((block) => {
    if (isThinking(block)) return mayKeepThinking ? [block] : [];
    const edited = edit(block);
    if (edited !== block) mayKeepThinking = false;
    return edited ? [edited] : [];
  });
}

export const messages: ProxiedApi = {
  id: "AnthropicMessages",
  provider: "anthropic",
  path: "/v1/messages",
  conversation: "messages",
  system: "system",

  offerOf: (request) => ({
    tools: toolNames(request.tools),
    choice: choiceOf(request.tool_choice),
    asksForJson: isJsonFormat(objectAt(request, "output_config").format),
  }),

  withSchema: (request, _name, schema) => ({
    output_config: { ...objectAt(request, "output_config"), format: { type: "json_schema", schema } },
  }),

  // Current models refuse a forced call, so one that does not come is asked for again.
  toolFor: (name, schema) => ({ tool: { name, strict: true, input_schema: schema }, demand: { type: "auto" } }),

  edit: (response, edits) => ({ ...response, content: editedBlocks(objectsIn(response.content), edits) }),
  createCollector: () => new MessageCollector(),
  createRelay: () => new MessageRelay(),
};
