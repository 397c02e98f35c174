import { anthropic } from "./anthropic.ts";
import { chatCompletions } from "./chat.ts";
import { responses } from "./responses.ts";

const BUSY = {
  status: 429,
  headers: { "retry-after-ms": "1" },
  body: { error: { type: "rate_limit_error", message: "Slow down." } },
};

function apiAt(path) {
  if (path.includes("/chat/completions")) return chatCompletions;
  return path.startsWith("/responses") ? responses : anthropic;
}

/** A call is [tool, arguments], or the arguments of the tool "pick". Arguments that are a string go as they are. */
function spelledOut({ text, cut, calls = [], ...turn }, number) {
  const said = cut ?? text;
  return {
    ...turn,
    number,
    isCut: cut !== undefined,
    text: typeof said === "object" ? JSON.stringify(said) : said,
    calls: calls.map((call, index) => {
      const [name, input] = Array.isArray(call) ? call : ["pick", call];
      return { id: `call_${number}_${index}`, name, json: typeof input === "string" ? input : JSON.stringify(input) };
    }),
  };
}

/** `pause` is awaited after the first piece of text, and `breakOff` ends the stream there. */
async function* asStream(events, { pause, breakOff }) {
  let hasPaused = false;
  for (const { isText, ...event } of events) {
    yield `${event.type ? `event: ${event.type}\r\n` : ""}data: ${event.raw ?? JSON.stringify(event)}\r\n\r\n`;
    if (!isText || hasPaused) continue;
    hasPaused = true;
    await pause;
    if (breakOff) return;
  }
}

/**
 * Makes a server a provider that answers with these turns in order, and refuses what the real ones refuse.
 * A turn is "busy", a raw reply, or any of {think, search, text, cut, refusal, calls, pause, breakOff}.
 */
export function script(server, ...turns) {
  server.requests = [];
  server.refusals = [];
  const memory = new Map();
  server.answer = ({ path, body }) => {
    const api = apiAt(path);
    const refusal = api.refuse(body, memory);
    if (refusal) {
      server.refusals.push(refusal);
      return { status: 400, body: { error: { type: "invalid_request_error", message: refusal } } };
    }
    const turn = turns[Math.min(server.requests.length, turns.length) - 1];
    if (turn === "busy" || turn.status) return turn.status ? turn : BUSY;
    const response = api.answer(spelledOut(turn, server.requests.length), body, memory);
    const headers = { "x-request-id": "req_1", "request-id": "req_1" };
    if (!body.stream) return { headers, body: response };
    return {
      headers: { ...headers, "content-type": "text/event-stream" },
      pieces: asStream(api.events(response, body), turn),
    };
  };
}
