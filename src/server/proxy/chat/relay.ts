import { type Body, objectAt, objectsIn } from "../../../providers/provider.ts";
import { isObject } from "../../../values/json.ts";
import type { StreamEvent } from "../../http/events.ts";
import type { Relay } from "../api.ts";

export class ChatRelay implements Relay {
  readonly #includesUsage: boolean;
  /** The first attempt's, since an SDK takes another id for another completion. */
  #id: unknown;
  #isLive = false;
  #hasSentText = false;
  #needsBreak = false;

  constructor(includesUsage: boolean) {
    this.#includesUsage = includesUsage;
  }

  startAttempt(): void {
    this.#isLive = false;
    this.#needsBreak = this.#hasSentText;
  }

  #chunk(fields: Body, choices: Body[]): StreamEvent {
    const isFirst = this.#id === undefined;
    this.#id ??= fields.id ?? "";
    const withRole = choices.map((choice) => ({
      ...choice,
      delta: { role: "assistant", ...objectAt(choice, "delta") },
    }));
    return {
      data: { ...fields, id: this.#id, object: "chat.completion.chunk", choices: isFirst ? withRole : choices },
    };
  }

  /** Text and calls are separate fields here, so text that follows a call need not wait for it. */
  pass({ choices, usage: _summedLater, ...fields }: Body): StreamEvent[] {
    this.#isLive = true;
    const [choice] = objectsIn(choices);
    const { tool_calls: _held, function_call: _alsoHeld, role: _role, ...delta } = objectAt(choice, "delta");
    if (!Object.values(delta).some(Boolean)) return [];
    if (typeof delta.content === "string" && delta.content) delta.content = this.#continued(delta.content);
    return [this.#chunk(fields, [{ index: 0, delta, logprobs: choice?.logprobs, finish_reason: null }])];
  }

  /** The text of a later attempt starts a paragraph of its own. */
  #continued(text: string): string {
    const separator = this.#needsBreak ? "\n\n" : "";
    this.#hasSentText = true;
    this.#needsBreak = false;
    return separator + text;
  }

  finish({ choices, usage, assay, ...fields }: Body): StreamEvent[] {
    const { message, logprobs, ...ending } = objectsIn(choices)[0] ?? {};
    const { tool_calls, function_call, ...said } = isObject(message) ? message : {};
    const calls = objectsIn(tool_calls).map((call, index) => ({ index, ...call }));
    const delta = { ...(this.#isLive ? {} : said), tool_calls: calls.length > 0 ? calls : undefined, function_call };
    return [
      this.#chunk(fields, [{ index: 0, delta, logprobs: this.#isLive ? null : logprobs, finish_reason: null }]),
      this.#chunk({ ...fields, assay }, [{ ...ending, index: 0, delta: {} }]),
      ...(this.#includesUsage ? [this.#chunk({ ...fields, usage }, [])] : []),
      { data: "[DONE]" },
    ];
  }

  fail(error: Body): StreamEvent[] {
    return [{ data: { error } }];
  }
}
