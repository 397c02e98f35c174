import { isJson, piecesOf } from "./pieces.ts";

/** All that the model would read: what is stored under the request's id, and then its input. */
function contextOf({ input, previous_response_id, conversation }, memory) {
  const sent = typeof input === "string" ? [{ role: "user", content: input }] : input;
  const resolved = sent.map((item) => (item.type === "item_reference" ? memory.get(item.id) : item));
  return [...(memory.get(conversation ?? previous_response_id) ?? []), ...resolved];
}

function innerEvents(item, place) {
  if (item.type === "function_call") {
    return piecesOf(item.arguments).map((delta) => ({
      type: "response.function_call_arguments.delta",
      ...place,
      delta,
    }));
  }
  const [part] = item.content ?? item.summary ?? [];
  if (!part?.text) return [];
  const isText = item.type === "message";
  const [name, textName] = isText
    ? ["content_part", "output_text"]
    : ["reasoning_summary_part", "reasoning_summary_text"];
  const at = { ...place, [isText ? "content_index" : "summary_index"]: 0 };
  return [
    { type: `response.${name}.added`, ...at, part: { ...part, text: "" } },
    ...piecesOf(part.text).map((delta) => ({ type: `response.${textName}.delta`, ...at, delta, isText })),
    { type: `response.${name}.done`, ...at, part },
  ];
}

/** The AI SDK sends a call back without its item's id. */
const nameOf = (item) => item?.call_id ?? item?.id;

const EMPTY = { message: { content: [] }, reasoning: { summary: [] }, function_call: { arguments: "" } };

export const responses = {
  refuse(request, memory) {
    if (request.previous_response_id && !memory.has(request.previous_response_id)) return "No such response.";
    const items = contextOf(request, memory);
    const ids = items.flatMap(({ id }) => id ?? []);
    if (new Set(ids).size < ids.length) return "Duplicate item.";
    const hasItem = (type, id) => items.some((item) => item.type === type && item.call_id === id);
    for (const [index, { type, id, call_id, arguments: json }] of items.entries()) {
      if (type === "reasoning" && nameOf(items[index + 1]) !== memory.get(`after ${id}`))
        return "Reasoning without its following item.";
      if (type === "function_call" && !isJson(json)) return "Arguments are not JSON.";
      if (type === "function_call" && !hasItem("function_call_output", call_id)) return "No tool output for a call.";
      if (type === "function_call_output" && !hasItem("function_call", call_id)) return "No call for a tool output.";
    }
  },

  answer({ number, think, search, text, isCut, refusal, calls }, request, memory) {
    const part = refusal ? { type: "refusal", refusal: "No." } : { type: "output_text", text, annotations: [] };
    const output = [
      ...(think ? [{ id: `rs_${number}`, type: "reasoning", summary: [{ type: "summary_text", text: think }] }] : []),
      ...(search
        ? [
            {
              id: `ws_${number}`,
              type: "web_search_call",
              status: "completed",
              action: { type: "search", query: search },
            },
          ]
        : []),
      ...(text || refusal
        ? [{ id: `msg_${number}`, type: "message", role: "assistant", status: "completed", content: [part] }]
        : []),
      ...calls.map(({ id, name, json }) => ({
        id: `fc_${id}`,
        type: "function_call",
        status: "completed",
        call_id: id,
        name,
        arguments: json,
      })),
    ];
    const id = `resp_${number}`;
    for (const item of output) memory.set(item.id, item);
    if (think) memory.set(`after rs_${number}`, nameOf(output[1]));
    memory.set(request.conversation ?? id, [...contextOf(request, memory), ...output]);
    const ending = isCut
      ? { status: "incomplete", incomplete_details: { reason: "max_output_tokens" } }
      : { status: "completed" };
    const usage = { input_tokens: 10, output_tokens: 5 };
    return { id, object: "response", created_at: 1, model: "test-model", error: null, output, usage, ...ending };
  },

  events: (response) => [
    { type: "response.created", response: { ...response, status: "in_progress", output: [] } },
    ...response.output.flatMap((item, output_index) => [
      { type: "response.output_item.added", output_index, item: { ...item, ...EMPTY[item.type] } },
      ...innerEvents(item, { item_id: item.id, output_index }),
      { type: "response.output_item.done", output_index, item },
    ]),
    { type: `response.${response.status}`, response },
  ],
};
