import { type Message, packMessages, type RuleEvent } from "../../analysis/event.ts";
import { Tally } from "../../analysis/tally.ts";
import type { Judgement } from "../../engine/verdict/conclude.ts";
import { upsert } from "../../values/collections.ts";
import { floorTo, MINUTE, SECOND } from "../../values/time.ts";
import { logFault, withDeadline } from "../platform/call.ts";
import type { Access } from "../platform/env.ts";

/** Long enough for thin traffic to share a message. With the consumer's wait, statistics are five seconds behind. */
const WINDOW = 3 * SECOND;
/** A flush this late has lost the request that owned its timer. */
const ABANDONED_AFTER = WINDOW + 2 * SECOND;
const MAX_TALLIES = 200;
/** With the window and each try's deadline, this stays inside the 30 seconds of `waitUntil`. */
const RETRY_DELAYS = [SECOND, 4 * SECOND];
const SEND_DEADLINE = 5 * SECOND;

type Heading = Pick<RuleEvent, "tenant" | "contract" | "series" | "minute">;

const sleep = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms));
const label = (text: string | null | undefined): string => text?.slice(0, 200).toWellFormed() ?? "";

/** Adds up an isolate's verdicts for a few seconds, then sends the totals. It holds plain data only, and no verdict waits for it. */
export class EventBuffer {
  #tallies = new Map<string, { heading: Heading; tally: Tally }>();
  #openedAt: number | undefined;

  /** The durations count once, for the first verdict of a batch. */
  record(access: Access, judgements: Judgement[], requestMs: number, lookupMs: number | undefined): void {
    const now = Date.now();
    judgements.forEach((judgement, index) => {
      const tally = this.#tallyFor(judgement, floorTo(now, MINUTE));
      tally.add(judgement);
      if (index === 0) tally.addDuration("request", requestMs);
      if (index === 0 && lookupMs !== undefined) tally.addDuration("lookup", lookupMs);
      if (this.#tallies.size >= MAX_TALLIES) access.waitUntil(this.#flush(access));
    });
    if (this.#tallies.size === 0 || now - (this.#openedAt ?? -Infinity) < ABANDONED_AFTER) return;
    this.#openedAt = now;
    access.waitUntil(sleep(WINDOW).then(() => this.#flush(access)));
  }

  #tallyFor({ job, model }: Judgement, minute: number): Tally {
    const { contract, tenant, request } = job;
    const [promptVersion, synthetic] = [request.meta?.promptVersion, request.meta?.synthetic === true];
    const key = `${tenant}/${contract.name}/${contract.version}/${minute}/${synthetic}/${model?.length}/${model}/${promptVersion}`;
    return upsert(this.#tallies, key, () => {
      const series = {
        version: contract.version,
        hash: contract.hash,
        model: label(model),
        promptVersion: label(promptVersion),
        synthetic,
      };
      return { heading: { tenant, contract: contract.name, series, minute }, tally: new Tally(contract) };
    }).tally;
  }

  async #flush({ env }: Access): Promise<void> {
    const tallies = [...this.#tallies.values()];
    [this.#tallies, this.#openedAt] = [new Map(), undefined];
    const events = tallies.map(({ heading, tally }) => ({ id: crypto.randomUUID(), ...heading, ...tally.totals() }));
    await Promise.all(packMessages(events).map((message) => send(env.ASSAY_EVENTS, message)));
  }
}

/** Events keep their ids, so a send that only seemed to fail is not counted twice. */
async function send(queue: Queue, message: Message): Promise<void> {
  for (const delay of [...RETRY_DELAYS, undefined]) {
    try {
      await withDeadline(SEND_DEADLINE, () => queue.send(message));
      return;
    } catch (error) {
      if (delay === undefined) logFault(`${message.events.length} events lost`, error);
      else await sleep(delay);
    }
  }
}
