import { checkOptions } from "../values/options.ts";
import { DAY, type Duration, durationMs } from "../values/time.ts";

export interface RecordOptions {
  /** How long entries are kept. The default is "30d". */
  retention?: Duration;
  /** Also keep each request, with its source and the records that it named, so that it can be replayed. */
  requests?: boolean;
}

/** What the record keeps of a contract's verdicts. */
export interface Keeping {
  retentionMs: number;
  keepsRequests: boolean;
  /** It, or another tool of its toolset, has private fields. A request holds the calls of all tools. */
  isRedacted: boolean;
}

const DEFAULT_RETENTION_MS = 30 * DAY;

export function planKeeping(isRedacted: boolean, options: RecordOptions | false = {}): Keeping | undefined {
  if (options === false) return undefined;
  checkOptions("`record`", options, ["retention", "requests"]);
  const retentionMs = options.retention ? durationMs(options.retention) : DEFAULT_RETENTION_MS;
  if (retentionMs < DAY)
    throw new RangeError("The record's `retention` must be a day or more. To keep none, write `record: false`.");
  return { retentionMs, keepsRequests: options.requests ?? false, isRedacted };
}

/** For the turns that belong to none of these contracts: no more than any of them keeps. */
export function leastKeeping(all: (Keeping | undefined)[]): Keeping | undefined {
  const kept = all.filter((keeping) => keeping !== undefined);
  if (kept.length < all.length) return undefined;
  return {
    retentionMs: Math.min(...kept.map(({ retentionMs }) => retentionMs)),
    keepsRequests: kept.every(({ keepsRequests }) => keepsRequests),
    isRedacted: kept.some(({ isRedacted }) => isRedacted),
  };
}
