/** Runs writes with no await between them, which commit together. A reset discards them all, and the object's memory too. */
export function commitOrReset<Result>(state: DurableObjectState, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    state.abort("A change could not be stored.");
    throw error;
  }
}

/** While calls come together, a commit waits this long for more. A lone caller never waits. */
const GATHERING_MS = 4;

/**
 * A commit costs more than the rows in it, so calls that arrive together share one, in order. The timer is the object's
 * and outlives any caller. No reply leaves an object before its commit is durable, and a reset fails every waiting call.
 */
export class GroupCommit<Item, Result> {
  readonly #work: (items: Item[]) => Result[];
  readonly #waiting: { items: Item[]; reply(results: Result[]): void }[] = [];
  #isBusy = false;

  /** `work` must reset the object if it fails, as `commitOrReset` does. */
  constructor(work: (items: Item[]) => Result[]) {
    this.#work = work;
  }

  join(items: Item[]): Promise<Result[]> {
    if (this.#waiting.length === 0) setTimeout(() => this.#commit(), this.#isBusy ? GATHERING_MS : 0);
    return new Promise((reply) => this.#waiting.push({ items, reply }));
  }

  #commit(): void {
    const calls = this.#waiting.splice(0);
    this.#isBusy = calls.length > 1;
    const results = this.#work(calls.flatMap(({ items }) => items));
    for (const { items, reply } of calls) reply(results.splice(0, items.length));
  }
}
