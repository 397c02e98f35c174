import type { Review } from "../server/reviews/present.ts";
import { MINUTE, SECOND } from "../values/time.ts";
import { GateError } from "./transport.ts";

export interface Waiting {
  /** The default is ten minutes. */
  timeoutMs?: number;
  signal?: AbortSignal;
}

const FIRST_PAUSE_MS = SECOND / 4;
const MAX_PAUSE_MS = 10 * SECOND;

const isPassing = (error: unknown): boolean =>
  error instanceof GateError && (error.code === "UNREACHABLE" || error.status === 503);

function sleep(ms: number, signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const timer = setTimeout(wake, ms);
    function wake(): void {
      clearTimeout(timer);
      signal.removeEventListener("abort", wake);
      resolve();
    }
    signal.addEventListener("abort", wake);
  });
}

/** Asks less and less often, and rides out a gate that is down. */
export async function waitForReview(
  read: () => Promise<Review>,
  { timeoutMs = 10 * MINUTE, signal }: Waiting = {},
): Promise<Review> {
  const deadline = AbortSignal.any([AbortSignal.timeout(timeoutMs), ...(signal ? [signal] : [])]);
  for (let pauseMs = FIRST_PAUSE_MS; ; pauseMs = Math.min(MAX_PAUSE_MS, pauseMs * 1.5)) {
    const review = await read().catch((error) => (isPassing(error) ? undefined : Promise.reject(error)));
    if (review && review.status !== "pending") return review;
    deadline.throwIfAborted();
    await sleep(pauseMs, deadline);
  }
}
