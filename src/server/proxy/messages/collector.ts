import { type Body, objectAt, objectsIn } from "../../../providers/provider.ts";
import { isAbsent, mapChildren } from "../../../values/json.ts";
import { parseJson } from "../../../values/parse-json.ts";
import type { Collector } from "../api.ts";

/** Text that is not flawless JSON stays text, so that the gate sees what is wrong with it. */
function inputFrom(json: string): unknown {
  let isFlawed = false;
  const input = parseJson(json, () => {
    isFlawed = true;
  });
  return isFlawed ? json : (input ?? json);
}

function addDelta(block: Body, { type, citation, ...pieces }: Body): void {
  if (type === "citations_delta") block.citations = [...objectsIn(block.citations), citation];
  for (const [key, piece] of Object.entries(pieces)) {
    if (typeof piece === "string") block[key] = String(block[key] ?? "") + piece;
  }
}

export class MessageCollector implements Collector {
  #message: Body = {};
  readonly #blocks = new Map<unknown, Body>();
  #hasEnded = false;

  take(event: Body): void {
    const { type, index, delta, usage, ...more } = event;
    const block = this.#blocks.get(index);
    if (type === "message_start") this.#message = objectAt(event, "message");
    else if (type === "content_block_start") this.#blocks.set(index, { ...objectAt(event, "content_block") });
    else if (type === "content_block_delta" && block) addDelta(block, objectAt(event, "delta"));
    else if (type === "message_stop") this.#hasEnded = true;
    else if (type === "message_delta") {
      const counted = mapChildren(usage, (count) => (isAbsent(count) ? undefined : count)) as Body;
      const total = { ...objectAt(this.#message, "usage"), ...counted };
      this.#message = { ...this.#message, ...more, ...(delta as Body), usage: total };
    }
  }

  response(): Body | undefined {
    if (!this.#hasEnded) return undefined;
    const content = [...this.#blocks.values()].map(({ partial_json, ...block }) =>
      partial_json ? { ...block, input: inputFrom(String(partial_json)) } : block,
    );
    return { ...this.#message, content };
  }
}
