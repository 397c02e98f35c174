import type { Message, RuleEvent } from "../../analysis/event.ts";
import { packMessages } from "../../analysis/event.ts";
import { Tally } from "../../analysis/tally.ts";
import type { Contract } from "../../contract/contract.ts";
import { ownName } from "../../contract/toolset.ts";
import type { CheckedRequest } from "../../engine/request/request.ts";
import { upsert } from "../../values/collections.ts";
import { floorTo, MINUTE, SECOND } from "../../values/time.ts";
import { logFault, withDeadline } from "../platform/call.ts";
import type { Access } from "../platform/env.ts";

/** Long enough for thin traffic to share a message. With the consumer's wait, statistics are five seconds behind. */
const WINDOW_MS = 3 * SECOND;
/** A flush this late has lost the request that owned its timer. */
const ABANDONED_AFTER_MS = WINDOW_MS + 2 * SECOND;
const MAX_TALLIES = 200;
/** With the window and each try's deadline, this stays inside the 30 seconds of `waitUntil`. */
const RETRY_DELAYS_MS = [SECOND, 4 * SECOND];
const SEND_DEADLINE_MS = 5 * SECOND;

type Heading = Pick<RuleEvent, "tenant" | "contract" | "series" | "minute">;

const sleep = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms));
const label = (text: string | null | undefined): string => text?.slice(0, 200).toWellFormed() ?? "";

/** Adds up an isolate's verdicts for a few seconds, then sends the totals. It holds plain data only, and no verdict waits for it. */
export class EventBuffer {
  #tallies = new Map<string, { heading: Heading; tally: Tally }>();
  #openedAt: number | undefined;

  /** The tally that a request's verdict belongs in. Add to it at once: it may be sent after the next await. */
  tallyFor(access: Access, contract: Contract, { meta }: CheckedRequest, model: string | undefined): Tally {
    if (this.#tallies.size >= MAX_TALLIES) access.waitUntil(this.#flush(access));
    const now = Date.now();
    this.#flushSoon(access, now);

    const { tenant } = access;
    const { name, version, hash } = contract;
    const minute = floorTo(now, MINUTE);
    const synthetic = meta?.synthetic === true;
    const key = `${tenant}/${ownName(contract)}/${contract.unchecked && "others"}/${version}/${minute}/${synthetic}/${model?.length}/${model}/${meta?.promptVersion}`;
    return upsert(this.#tallies, key, () => {
      const series = { version, hash, model: label(model), promptVersion: label(meta?.promptVersion), synthetic };
      return { heading: { tenant, contract: name, series, minute }, tally: new Tally(contract) };
    }).tally;
  }

  #flushSoon(access: Access, now: number): void {
    const isScheduled = this.#openedAt !== undefined && now - this.#openedAt < ABANDONED_AFTER_MS;
    if (isScheduled) return;
    this.#openedAt = now;
    access.waitUntil(sleep(WINDOW_MS).then(() => this.#flush(access)));
  }

  async #flush({ env }: Access): Promise<void> {
    const tallies = [...this.#tallies.values()];
    this.#tallies = new Map();
    this.#openedAt = undefined;
    const events = tallies.map(({ heading, tally }) => ({ id: crypto.randomUUID(), ...heading, ...tally.totals() }));
    await Promise.all(packMessages(events).map((message) => send(env.ASSAY_EVENTS, message)));
  }
}

/** Events keep their ids, so a send that only seemed to fail is not counted twice. */
async function send(queue: Queue, message: Message): Promise<void> {
  for (const delay of [...RETRY_DELAYS_MS, undefined]) {
    try {
      await withDeadline(SEND_DEADLINE_MS, () => queue.send(message));
      return;
    } catch (error) {
      if (delay === undefined) logFault(`${message.events.length} events lost`, error);
      else await sleep(delay);
    }
  }
}
