import type { Edits } from "../../../engine/turn/edits.ts";
import { answerAmong, isCall } from "../../../providers/openai-responses.ts";
import { type Body, objectAt, objectsIn } from "../../../providers/provider.ts";
import { mapChildren } from "../../../values/json.ts";
import { type Collector, choiceOf, isJsonFormat, type ProxiedApi, toolNames } from "../api.ts";
import { ResponseRelay } from "./relay.ts";

const textPart = (text: string): Body => ({ type: "output_text", text, annotations: [] });

const QUERY_KEYS: unknown[] = ["action", "queries", "arguments", "code"];

function withRedactedQuery(item: Body, { redactIn }: Edits): Body {
  return mapChildren(item, (child, key) => (QUERY_KEYS.includes(key) ? redactIn(child) : child)) as Body;
}

function editedItems(items: Body[], edits: Edits): Body[] {
  const calls = items.filter(isCall);
  const answer = answerAmong(items);

  function edit(item: Body): Body | undefined {
    if (isCall(item)) {
      const json = edits.arguments[calls.indexOf(item)];
      return json === undefined ? item : { ...item, [item.type === "function_call" ? "arguments" : "input"]: json };
    }
    // Its id and its encrypted form are all that the next turn needs.
    if (item.type === "reasoning") return edits.hidesReasoning ? { ...item, summary: [], content: undefined } : item;
    if (item.type !== "message") return withRedactedQuery(item, edits);
    // An SDK joins the text of all messages.
    if (edits.answer !== undefined) return item === answer ? { ...item, content: [textPart(edits.answer)] } : undefined;
    const redacted = (part: Body): Body => (typeof part.text === "string" ? textPart(edits.redact(part.text)) : part);
    return edits.hidesReasoning ? { ...item, content: objectsIn(item.content).map(redacted) } : item;
  }

  // The API refuses a reasoning item without the item that followed it.
  const kept: Body[] = [];
  let isFollowerDropped = false;
  for (const item of items.toReversed()) {
    const edited = edit(item);
    if (item.type !== "reasoning") isFollowerDropped = !edited;
    if (edited && !isFollowerDropped) kept.push(edited);
  }
  return kept.reverse();
}

const LAST_EVENTS: unknown[] = ["response.completed", "response.incomplete", "response.failed"];

/** The last event holds the whole response. */
function createCollector(): Collector {
  let response: Body | undefined;
  return {
    take(event) {
      if (LAST_EVENTS.includes(event.type)) response = objectAt(event, "response");
    },
    response: () => response,
  };
}

export const responses: ProxiedApi = {
  id: "Responses",
  provider: "openai",
  path: "/responses",
  conversation: "input",
  system: "instructions",
  hasThreads: true,

  offerOf: (request) => ({
    tools: toolNames(request.tools),
    choice: choiceOf(request.tool_choice),
    asksForJson: isJsonFormat(objectAt(request, "text").format),
  }),

  withSchema: (request, name, schema) => ({
    text: { ...objectAt(request, "text"), format: { type: "json_schema", name, strict: true, schema } },
  }),

  toolFor: (name, schema) => ({
    tool: { type: "function", name, strict: true, parameters: schema },
    demand: { type: "function", name },
  }),

  edit: ({ output_text: _unedited, ...response }, edits) => ({
    ...response,
    output: editedItems(objectsIn(response.output), edits),
  }),

  createCollector,
  createRelay: () => new ResponseRelay(),
};
