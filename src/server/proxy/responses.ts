import { type Body, objectAt, objectsIn } from "../../providers/provider.ts";
import { type ProxiedApi, type StreamEvent, typed, withTool } from "./api.ts";

function itemEvents(item: Body, output_index: number): StreamEvent[] {
  const place = { item_id: item.id, output_index };
  const around = (start: Body, ...events: StreamEvent[]): StreamEvent[] => [
    typed("response.output_item.added", { output_index, item: { ...item, ...start } }),
    ...events,
    typed("response.output_item.done", { output_index, item }),
  ];
  if (item.type === "function_call") {
    return around(
      { arguments: "" },
      typed("response.function_call_arguments.delta", { ...place, delta: item.arguments }),
      typed("response.function_call_arguments.done", { ...place, name: item.name, arguments: item.arguments }),
    );
  }
  const [part] = item.type === "message" ? objectsIn(item.content) : [];
  if (!part) return around({});
  const partPlace = { ...place, content_index: 0 };
  return around(
    { content: [] },
    typed("response.content_part.added", { ...partPlace, part: { ...part, text: "" } }),
    typed("response.output_text.delta", { ...partPlace, delta: part.text, logprobs: [] }),
    typed("response.output_text.done", { ...partPlace, text: part.text, logprobs: [] }),
    typed("response.content_part.done", { ...partPlace, part }),
  );
}

export const responses: ProxiedApi = {
  id: "Responses",
  provider: "openai",
  path: "/responses",
  conversation: "input",

  demand(request, { name, isTool, schema }) {
    if (!isTool)
      return { text: { ...objectAt(request, "text"), format: { type: "json_schema", name, strict: true, schema } } };
    return {
      tools: withTool(request, name, { type: "function", name, strict: true, parameters: schema }),
      tool_choice: { type: "function", name },
    };
  },

  withAnswer({ output, output_text: _unjudged, ...response }, json, callId) {
    const items = objectsIn(output);
    const call = items.find(({ call_id }) => callId !== undefined && call_id === callId);
    const message = {
      ...items.findLast(({ type, phase }) => type === "message" && phase !== "commentary"),
      content: [{ type: "output_text", text: json, annotations: [] }],
    };
    const answer = call ? { ...call, [call.type === "function_call" ? "arguments" : "input"]: json } : message;
    // Reasoning must go back with its answer on the next turn. Other messages and calls were not judged.
    return { ...response, output: [...items.filter(({ type }) => type === "reasoning"), answer] };
  },

  toEvents(response) {
    const events = [
      typed("response.created", { response: { ...response, status: "in_progress", output: [] } }),
      ...objectsIn(response.output).flatMap(itemEvents),
      typed("response.completed", { response }),
    ];
    return events.map(({ name, data }, sequence_number) => ({ name, data: { ...(data as Body), sequence_number } }));
  },
};
