import { isBuiltInCall, isCall } from "../../../providers/openai-responses.ts";
import { type Body, objectAt, objectsIn } from "../../../providers/provider.ts";
import type { StreamEvent } from "../../http/events.ts";
import type { Relay } from "../api.ts";
import { itemEvents } from "./item-events.ts";

export class ResponseRelay implements Relay {
  #opening: Body = {};
  #sequence = 0;
  /** What earlier attempts have passed on. */
  readonly #earlier: Body[] = [];
  /** How many of this attempt's items are passed on. */
  #sent = 0;
  /** Reasoning waits for the item that follows it, since the two must stay together. */
  #waiting: Body[] = [];
  #isHolding = false;

  startAttempt(previous: Body | undefined): void {
    this.#earlier.push(...objectsIn(previous?.output).slice(0, this.#sent));
    this.#sent = 0;
    this.#waiting = [];
    this.#isHolding = false;
  }

  #numbered(events: Body[]): StreamEvent[] {
    const created = { type: "response.created", response: { ...this.#opening, status: "in_progress", output: [] } };
    const all = this.#sequence === 0 && events.length > 0 ? [created, ...events] : events;
    return all.map((event) => ({ name: String(event.type), data: { ...event, sequence_number: this.#sequence++ } }));
  }

  pass(event: Body): StreamEvent[] {
    const { type, output_index: index } = event;
    if (type === "response.created" && this.#sequence === 0) this.#opening = objectAt(event, "response");
    if (typeof index !== "number") return [];
    const placed = { ...event, output_index: this.#earlier.length + index };
    if (index < this.#sent) return this.#numbered([placed]);

    const item = type === "response.output_item.added" ? objectAt(event, "item") : undefined;
    this.#isHolding ||= item !== undefined && (isCall(item) || isBuiltInCall(item));
    if (this.#isHolding) return [];
    this.#waiting.push(placed);
    if (!item || item.type === "reasoning") return [];
    this.#sent = index + 1;
    return this.#numbered(this.#waiting.splice(0));
  }

  finish(response: Body): StreamEvent[] {
    if (this.#sequence === 0) this.#opening = response;
    const output = [...this.#earlier, ...objectsIn(response.output)];
    const sent = this.#earlier.length + this.#sent;
    const rest = output.slice(sent).flatMap((item, index) => itemEvents(item, sent + index));
    const status = response.status === "incomplete" || response.status === "failed" ? response.status : "completed";
    // The SDK refuses a stream whose id changes.
    const whole = { ...response, id: this.#opening.id, output };
    return this.#numbered([...rest, { type: `response.${status}`, response: whole }]);
  }

  /** The API's own form has the fields at the top, and its SDK throws for one that has them under `error`. */
  fail(error: Body): StreamEvent[] {
    return this.#numbered([{ type: "error", code: error.code, message: error.message, param: null, error }]);
  }
}
