/** How work that may stream ends, once it has begun to. */
export interface StreamEndings<Item, Result> {
  afterResult(result: Result): Item[];
  afterError(error: unknown): Item[];
}

export interface LateStream<Item, Result> {
  /** A stream as soon as the work emits something. Work that ends before that gives its result, or its error. */
  opening: Promise<{ stream: ReadableStream<Item> } | { result: Result }>;
  /** Never rejects. */
  finished: Promise<void>;
}

/** Until the first item is sent, a failure can still be a proper error and not an event of the stream. */
export function lateStream<Item, Result>(
  work: (emit: (items: Item[]) => void, cancelled: AbortSignal) => Promise<Result>,
  { afterResult, afterError }: StreamEndings<Item, Result>,
): LateStream<Item, Result> {
  const cancellation = new AbortController();
  let controller: ReadableStreamDefaultController<Item>;
  const stream = new ReadableStream<Item>({
    start: (started) => {
      controller = started;
    },
    cancel: () => cancellation.abort(),
  });
  let hasBegun = false;
  let begin = (): void => {};
  const begun = new Promise<{ stream: ReadableStream<Item> }>((resolve) => {
    begin = () => resolve({ stream });
  });

  function emit(items: Item[]): void {
    if (items.length === 0 || cancellation.signal.aborted) return;
    hasBegun = true;
    for (const item of items) controller.enqueue(item);
    begin();
  }

  async function end(closingItems: () => Item[]): Promise<void> {
    if (!hasBegun || cancellation.signal.aborted) return;
    try {
      emit(closingItems());
      controller.close();
    } catch (error) {
      controller.error(error);
    }
  }

  const working = work(emit, cancellation.signal);
  return {
    opening: Promise.race([begun, working.then((result) => ({ result }))]),
    finished: working.then(
      (result) => end(() => afterResult(result)),
      (error) => end(() => afterError(error)),
    ),
  };
}
