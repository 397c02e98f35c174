import { chat, toolCall } from "./verdicts.ts";

const usage = { input_tokens: 10, output_tokens: 5 };
const response = (output, more = {}) => ({
  id: "resp_1",
  object: "response",
  created_at: 1,
  model: "test-model",
  status: "completed",
  error: null,
  output,
  usage,
  ...more,
});
const message = (content) => ({ id: "msg_1", type: "message", role: "assistant", status: "completed", content });
const said = (text) => message([{ type: "output_text", text, annotations: [] }]);
const claude = (content, stop_reason) => ({
  id: "msg_1",
  type: "message",
  role: "assistant",
  model: "test-model",
  content,
  stop_reason,
  stop_sequence: null,
  usage,
});

/** One scripted turn, in each API's shape. */
const SHAPES = {
  "/chat/completions": {
    text: (text) => chat(text),
    cut: (text) => chat(text, "length"),
    refusal: () => chat(null, "stop", { refusal: "No." }),
    calls: (inputs) =>
      chat(null, "tool_calls", { tool_calls: inputs.map((input, index) => toolCall(`call_${index}`, "pick", input)) }),
  },
  "/responses": {
    text: (text) => response([said(text)]),
    cut: (text) =>
      response([said(text)], { status: "incomplete", incomplete_details: { reason: "max_output_tokens" } }),
    refusal: () => response([message([{ type: "refusal", refusal: "No." }])]),
    calls: (inputs) =>
      response(
        inputs.map((input, index) => ({
          id: `fc_${index}`,
          type: "function_call",
          call_id: `call_${index}`,
          name: "pick",
          arguments: JSON.stringify(input),
        })),
      ),
  },
  "/v1/messages": {
    text: (text) => claude([{ type: "text", text }], "end_turn"),
    cut: (text) => claude([{ type: "text", text }], "max_tokens"),
    refusal: () => claude([], "refusal"),
    calls: (inputs) =>
      claude(
        inputs.map((input, index) => ({ id: `call_${index}`, type: "tool_use", name: "pick", input })),
        "tool_use",
      ),
  },
};

const BUSY = {
  status: 429,
  headers: { "retry-after-ms": "1" },
  body: { error: { type: "rate_limit_error", message: "Slow down." } },
};

/** Makes a server answer with these turns in order: {text}, {cut}, {refusal}, {calls}, "busy", or a raw reply. */
export function script(server, ...turns) {
  server.requests = [];
  server.answer = ({ path }) => {
    const turn = turns[Math.min(server.requests.length, turns.length) - 1];
    if (turn === "busy" || turn.status) return turn.status ? turn : BUSY;
    const [[kind, content]] = Object.entries(turn);
    return {
      body: SHAPES[path][kind](kind === "text" && typeof content !== "string" ? JSON.stringify(content) : content),
    };
  };
}
