import { type Body, objectsIn } from "../../../providers/provider.ts";

const event = (type: string, fields: Body): Body => ({ type: `response.${type}`, ...fields });

function partEvents(part: Body, place: Body): Body[] {
  const key = part.type === "refusal" ? "refusal" : "text";
  const logprobs = part.type === "output_text" ? [] : undefined;
  return [
    event("content_part.added", { ...place, part: { ...part, [key]: "" } }),
    event(`${part.type}.delta`, { ...place, delta: part[key], logprobs }),
    event(`${part.type}.done`, { ...place, [key]: part[key], logprobs }),
    event("content_part.done", { ...place, part }),
  ];
}

function summaryEvents(part: Body, place: Body): Body[] {
  return [
    event("reasoning_summary_part.added", { ...place, part: { ...part, text: "" } }),
    event("reasoning_summary_text.delta", { ...place, delta: part.text }),
    event("reasoning_summary_text.done", { ...place, text: part.text }),
    event("reasoning_summary_part.done", { ...place, part }),
  ];
}

/** A finished item, as the events that would have streamed it. */
export function itemEvents(item: Body, output_index: number): Body[] {
  const place = { item_id: item.id, output_index };
  const around = (start: Body, events: Body[]): Body[] => [
    event("output_item.added", { output_index, item: { ...item, ...start } }),
    ...events,
    event("output_item.done", { output_index, item }),
  ];
  const inPieces = (name: string, key: string): Body[] =>
    around({ [key]: "" }, [
      event(`${name}.delta`, { ...place, delta: item[key] }),
      event(`${name}.done`, { ...place, name: item.name, [key]: item[key] }),
    ]);
  const content = objectsIn(item.content).flatMap((part, content_index) =>
    partEvents(part, { ...place, content_index }),
  );

  switch (item.type) {
    case "function_call":
      return inPieces("function_call_arguments", "arguments");
    case "custom_tool_call":
      return inPieces("custom_tool_call_input", "input");
    case "message":
      return around({ content: [] }, content);
    case "reasoning": {
      const summary = objectsIn(item.summary).flatMap((part, summary_index) =>
        summaryEvents(part, { ...place, summary_index }),
      );
      return around({ summary: [], content: item.content && [] }, [...summary, ...content]);
    }
    default:
      return around({}, []);
  }
}
