import type { RuleEvent } from "../../analysis/event.ts";
import { packMessages } from "../../analysis/event.ts";
import { Tally } from "../../analysis/tally.ts";
import type { Contract } from "../../contract/contract.ts";
import { ownName } from "../../contract/toolset.ts";
import type { CheckedRequest } from "../../engine/request/request.ts";
import { floorTo, MINUTE, SECOND } from "../../values/time.ts";
import { logFault, withDeadline } from "../platform/call.ts";
import type { Access } from "../platform/env.ts";
import { isLarge, withBodiesStored } from "../record/bodies.ts";
import { fromLine, toLine } from "../record/entry.ts";
import { packEntries } from "./messages.ts";

/** Long enough for thin traffic to share a message. With the consumer's wait, statistics are five seconds behind. */
const WINDOW_MS = 3 * SECOND;
/** A flush this late has lost the request that owned its timer. */
const ABANDONED_AFTER_MS = WINDOW_MS + 2 * SECOND;
const MAX_TALLIES = 200;
const MAX_ENTRIES_LENGTH = 1_000_000;
/** With the window and each try's deadline, this stays inside the 30 seconds of `waitUntil`. */
const RETRY_DELAYS_MS = [SECOND, 4 * SECOND];
const SEND_DEADLINE_MS = 5 * SECOND;

type Heading = Pick<RuleEvent, "tenant" | "contract" | "series" | "minute">;

const label = (text: string | null | undefined): string => text?.slice(0, 200).toWellFormed() ?? "";

/** Gathers an isolate's totals and entries for a few seconds, then sends them. It holds plain data only, and no verdict waits for it. */
export class EventBuffer {
  #tallies = new Map<string, { heading: Heading; tally: Tally }>();
  /** Lines of the record, by tenant. */
  #entries = new Map<string, string[]>();
  /** Those of the last flush, which may still be in the queue. */
  #sentEntries = new Map<string, string[]>();
  #entriesLength = 0;
  #openedAt: number | undefined;
  #sentAt: number | undefined;

  /** The tally that a request's verdict belongs in. Add to it at once: it may be sent after the next await. */
  tallyFor(access: Access, contract: Contract, { meta }: CheckedRequest, model: string | undefined): Tally {
    if (this.#tallies.size >= MAX_TALLIES) access.waitUntil(this.#flush(access));
    const now = Date.now();
    this.#flushSoon(access, now);

    const { tenant } = access;
    const { name, version, hash } = contract;
    const minute = floorTo(now, MINUTE);
    const synthetic = meta?.synthetic === true;
    const owner = `${tenant}/${ownName(contract)}/${contract.unchecked !== undefined}/${version}`;
    const key = `${owner}/${minute}/${synthetic}/${model?.length}/${model}/${meta?.promptVersion}`;
    return this.#tallies.getOrInsertComputed(key, () => {
      const series = { version, hash, model: label(model), promptVersion: label(meta?.promptVersion), synthetic };
      return { heading: { tenant, contract: name, series, minute }, tally: new Tally(contract) };
    }).tally;
  }

  addEntry(access: Access, line: string): void {
    this.#entries.getOrInsertComputed(access.tenant, () => []).push(line);
    this.#entriesLength += line.length;
    if (this.#entriesLength >= MAX_ENTRIES_LENGTH) access.waitUntil(this.#sendEntries(access));
    else this.#flushSoon(access, Date.now());
  }

  /** The entries that a reader of the record may not find there yet. */
  recentEntries(tenant: string): string[] {
    const isQueued = Date.now() - (this.#sentAt ?? 0) < WINDOW_MS;
    const sent = isQueued ? this.#sentEntries.get(tenant) : undefined;
    return [...(sent ?? []), ...(this.#entries.get(tenant) ?? [])];
  }

  /** Gives how long ago something was last sent. */
  async flushNow(access: Access): Promise<number | undefined> {
    await this.#flush(access);
    return this.#sentAt === undefined ? undefined : Date.now() - this.#sentAt;
  }

  #flushSoon(access: Access, now: number): void {
    const isScheduled = this.#openedAt !== undefined && now - this.#openedAt < ABANDONED_AFTER_MS;
    if (isScheduled) return;
    this.#openedAt = now;
    access.waitUntil(scheduler.wait(WINDOW_MS).then(() => this.#flush(access)));
  }

  async #flush(access: Access): Promise<void> {
    const tallies = [...this.#tallies.values()];
    this.#tallies = new Map();
    this.#openedAt = undefined;
    if (tallies.length > 0) this.#sentAt = Date.now();
    const events = tallies.map(({ heading, tally }) => ({ id: crypto.randomUUID(), ...heading, ...tally.totals() }));
    const sendings = packMessages(events).map((message) =>
      persistently("events lost", () => access.env.ASSAY_EVENTS.send(message)),
    );
    await Promise.all([...sendings, this.#sendEntries(access)]);
  }

  async #sendEntries(access: Access): Promise<void> {
    const entries = this.#entries;
    if (entries.size === 0) return;
    this.#entries = new Map();
    this.#entriesLength = 0;
    this.#sentEntries = entries;
    this.#sentAt = Date.now();
    await Promise.all([...entries].map(([tenant, lines]) => sendEntries({ ...access, tenant }, lines)));
  }
}

async function sendEntries(access: Access, lines: string[]): Promise<void> {
  const send = (some: string[]): Promise<unknown> => {
    const messages = packEntries(access.tenant, some);
    return Promise.all(
      messages.map((text) =>
        persistently("entries lost", () => access.env.ASSAY_EVENTS.send(text, { contentType: "text" })),
      ),
    );
  };
  const large = lines.filter(isLarge);
  const sendLarge = async (): Promise<void> => {
    const stored = await withBodiesStored(access, large.map(fromLine));
    await send(stored.map(toLine));
  };
  await Promise.all([
    send(lines.filter((line) => !isLarge(line))),
    large.length > 0 && persistently("entries lost", sendLarge),
  ]);
}

/** What is sent keeps its ids, so a send that only seemed to fail is not counted twice. */
async function persistently(loss: string, send: () => Promise<unknown>): Promise<void> {
  for (const delay of [...RETRY_DELAYS_MS, undefined]) {
    try {
      await withDeadline(SEND_DEADLINE_MS, send);
      return;
    } catch (error) {
      if (delay === undefined) logFault(loss, error);
      else await scheduler.wait(delay);
    }
  }
}
