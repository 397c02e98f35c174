import { LRUCache } from "lru-cache";
import type { Contract } from "../../contract/contract.ts";
import { type Controls, NO_CONTROLS } from "../../engine/checks/controls.ts";
import { parseJsonOrThrow } from "../../values/parse-json.ts";
import { SECOND } from "../../values/time.ts";
import { callObject } from "../platform/call.ts";
import type { Access } from "../platform/env.ts";

/** An override takes effect everywhere within this time. */
const MAX_AGE_MS = 10 * SECOND;

interface Entry {
  controls: Controls;
  readAt: number;
  isRefreshing: boolean;
}

/** Overrides and learned limits in isolate memory. Steady traffic refreshes them in the background and never waits. */
export class ControlsCache {
  readonly #entries = new LRUCache<string, Entry>({ max: 2_000, maxSize: 4_000_000 });
  #changes = 0;

  async read(access: Access, { name, rules }: Contract): Promise<Controls> {
    if (rules.length === 0) return NO_CONTROLS;
    const entry = this.#entries.get(`${access.tenant}/${name}`);
    const age = entry ? Date.now() - entry.readAt : Infinity;
    if (!entry || age >= MAX_AGE_MS) return this.#load(access, name);
    if (age >= MAX_AGE_MS / 2 && !entry.isRefreshing) {
      entry.isRefreshing = true;
      // If this fails, the first request past the age limit waits for the store and reports it.
      access.waitUntil(this.#load(access, name).catch(() => undefined));
    }
    return entry.controls;
  }

  forget(tenant: string, contract: string): void {
    this.#changes++;
    this.#entries.delete(`${tenant}/${contract}`);
  }

  async #load(access: Access, contract: string): Promise<Controls> {
    const readAt = Date.now();
    const changes = this.#changes;
    const text = await callObject(access, access.env.ASSAY_SETTINGS, contract, (settings) => settings.controls());
    const controls = parseJsonOrThrow(text) as unknown as Controls;
    if (changes === this.#changes)
      this.#entries.set(
        `${access.tenant}/${contract}`,
        { controls, readAt, isRefreshing: false },
        { size: text.length },
      );
    return controls;
  }
}
