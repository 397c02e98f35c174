import { type Body, objectsIn } from "../../../providers/provider.ts";
import { getKey, isAbsent, isObject, setKey } from "../../../values/json.ts";
import { copyJson } from "../../../values/pointer.ts";
import type { Collector } from "../api.ts";

/** Some servers repeat these in every delta. All other texts come in pieces. */
const WHOLE_TEXTS = ["role", "id", "type", "name", "format"];

function merge(whole: Body, delta: Body): void {
  for (const [key, piece] of Object.entries(delta)) {
    const known = getKey(whole, key);
    if (isAbsent(known) || known === "") setKey(whole, key, firstPiece(piece));
    else if (typeof known === "string" && typeof piece === "string" && !WHOLE_TEXTS.includes(key))
      whole[key] = known + piece;
    else if (Array.isArray(known)) mergeItems(known, objectsIn(piece));
    else if (isObject(known) && isObject(piece)) merge(known, piece);
  }
}

function firstPiece(piece: unknown): unknown {
  if (!Array.isArray(piece)) return copyJson(piece);
  const items: Body[] = [];
  mergeItems(items, objectsIn(piece));
  return items;
}

/** A piece belongs to the item with its index, unless it brings another id. Only calls may do without an index. */
function mergeItems(items: Body[], pieces: Body[]): void {
  for (const piece of pieces) {
    const isPartial = piece.index !== undefined || isObject(piece.function);
    const item = isPartial ? items.findLast(({ index }) => index === piece.index) : undefined;
    const isAnother = item?.id && piece.id && item.id !== piece.id;
    if (item && !isAnother) merge(item, piece);
    else items.push(copyJson(piece) as Body);
  }
}

export class ChatCollector implements Collector {
  readonly #fields: Body = {};
  readonly #message: Body = { role: "assistant", content: null };
  #ending: Body | undefined;
  #logprobs: Body | undefined;

  take({ choices, ...fields }: Body): void {
    for (const [key, value] of Object.entries(fields)) {
      if (value) setKey(this.#fields, key, value);
    }
    const { delta, logprobs, ...choice } = objectsIn(choices)[0] ?? {};
    if (isObject(delta)) merge(this.#message, delta);
    if (isObject(logprobs)) {
      this.#logprobs ??= {};
      merge(this.#logprobs, logprobs);
    }
    if (choice.finish_reason) this.#ending = choice;
  }

  response(): Body | undefined {
    if (!this.#ending) return undefined;
    const calls = objectsIn(this.#message.tool_calls).map(({ index: _index, ...call }) => call);
    const message = { ...this.#message, tool_calls: calls.length > 0 ? calls : undefined };
    const choice = { ...this.#ending, index: 0, message, logprobs: this.#logprobs ?? null };
    return { ...this.#fields, object: "chat.completion", choices: [choice] };
  }
}
