import { flatten } from "../../values/collections.ts";

/** Runs writes with no await between them, which commit together. A reset discards them all, and the object's memory too. */
export function commitOrReset<Result>(state: DurableObjectState, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    state.abort("A change could not be stored.");
    throw error;
  }
}

/**
 * A commit costs more than the rows in it, so calls that arrive together share one, in order. The timer is the object's
 * and outlives any caller. No reply leaves an object before its commit is durable, and a reset fails every waiting call.
 */
export class GroupCommit<Item, Result> {
  readonly #state: DurableObjectState;
  readonly #work: (items: Item[]) => Result[];
  readonly #waiting: { items: Item[]; reply(json: string): void }[] = [];

  constructor(state: DurableObjectState, work: (items: Item[]) => Result[]) {
    [this.#state, this.#work] = [state, work];
  }

  /** Gives the results as JSON text, which crosses from an object faster than objects do. */
  join(items: Item[]): Promise<string> {
    return new Promise((reply) => {
      const isFirst = this.#waiting.push({ items, reply }) === 1;
      if (isFirst) setTimeout(() => this.#commit(), 0);
    });
  }

  #commit(): void {
    const calls = this.#waiting.splice(0);
    const results = commitOrReset(this.#state, () => this.#work(flatten(calls.map(({ items }) => items))));
    for (const { items, reply } of calls) reply(JSON.stringify(results.splice(0, items.length)));
  }
}
