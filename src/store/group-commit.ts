/** How long a call waits for company, if the last one had any. */
const BUSY_WAIT_MS = 2;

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
 * A commit costs more than the rows in it, so calls that arrive together share one: the first to wake does the work of
 * them all, in order. No reply leaves an object before its commit is durable.
 */
export class GroupCommit {
  readonly #commit: (work: () => void) => void;
  readonly #waiting: (() => void)[] = [];
  #isBusy = false;

  constructor(commit: (work: () => void) => void) {
    this.#commit = commit;
  }

  /** Takes and gives a list as JSON text, which crosses to an object faster than objects do. */
  async map<Item>(json: string, work: (item: Item, now: number) => unknown): Promise<string> {
    const items: Item[] = JSON.parse(json);
    let results: unknown[] | undefined;
    this.#waiting.push(() => {
      const now = Date.now();
      results = items.map((item) => work(item, now));
    });
    await scheduler.wait(this.#isBusy ? BUSY_WAIT_MS : 0);
    if (!results) {
      const calls = this.#waiting.splice(0);
      this.#isBusy = calls.length > 1;
      this.#commit(() => {
        for (const call of calls) call();
      });
    }
    return JSON.stringify(results);
  }
}
