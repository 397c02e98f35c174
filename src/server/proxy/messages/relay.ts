import { type Body, objectAt, objectsIn } from "../../../providers/provider.ts";
import { stringifyJson } from "../../../values/json.ts";
import type { StreamEvent } from "../../http/events.ts";
import { type Relay, typed } from "../api.ts";

export const isThinking = ({ type }: Body): boolean => type === "thinking" || type === "redacted_thinking";

function blockEvents(block: Body, index: number): StreamEvent[] {
  const around = (start: Body, ...deltas: Body[]): StreamEvent[] => [
    typed("content_block_start", { index, content_block: { ...block, ...start } }),
    ...deltas.map((delta) => typed("content_block_delta", { index, delta })),
    typed("content_block_stop", { index }),
  ];
  const { type, text, thinking, signature, input } = block;
  if (type === "text") return around({ text: "" }, { type: "text_delta", text });
  if (type === "thinking") {
    return around(
      { thinking: "", signature: "" },
      { type: "thinking_delta", thinking },
      { type: "signature_delta", signature },
    );
  }
  if (input === undefined) return around({});
  const partial_json = typeof input === "string" ? input : stringifyJson(input);
  return around({ input: {} }, { type: "input_json_delta", partial_json });
}

export class MessageRelay implements Relay {
  #opening: Body | undefined;
  #hasOpened = false;
  #followsHidden = false;
  #sentBefore = 0;
  /** For each block of this attempt that is passed on, its index in the caller's stream. */
  #places = new Map<unknown, number>();
  #isHolding = false;

  startAttempt(previous: Body | undefined): void {
    this.#followsHidden = previous !== undefined;
    this.#sentBefore += this.#places.size;
    this.#places = new Map();
    this.#isHolding = false;
  }

  #open(message: Body): StreamEvent[] {
    if (this.#hasOpened) return [];
    this.#hasOpened = true;
    return [typed("message_start", { message: { ...message, content: [], stop_reason: null, stop_sequence: null } })];
  }

  pass(event: Body): StreamEvent[] {
    const type = String(event.type);
    if (type === "message_start") this.#opening = objectAt(event, "message");
    if (type === "content_block_start") this.#admit(event.index, objectAt(event, "content_block"));
    const index = type.startsWith("content_block") ? this.#places.get(event.index) : undefined;
    return index === undefined ? [] : [...this.#open(this.#opening ?? {}), typed(type, { ...event, index })];
  }

  #admit(index: unknown, block: Body): void {
    this.#isHolding ||= block.type === "tool_use";
    const isDropped = this.#followsHidden && isThinking(block);
    if (!this.#isHolding && !isDropped) this.#places.set(index, this.#sentBefore + this.#places.size);
  }

  finish(response: Body): StreamEvent[] {
    const { content, stop_reason, stop_sequence, stop_details, container, usage, assay } = response;
    const sent = this.#places.size;
    const rest = objectsIn(content).slice(sent);
    return [
      ...this.#open(response),
      ...rest.flatMap((block, index) => blockEvents(block, this.#sentBefore + sent + index)),
      typed("message_delta", {
        delta: { stop_reason, stop_sequence, stop_details, container },
        usage: usage ?? {},
        assay,
      }),
      typed("message_stop"),
    ];
  }

  fail(error: Body): StreamEvent[] {
    return [typed("error", { error })];
  }
}
