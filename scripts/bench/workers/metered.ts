// Either Worker, with every billed operation counted. Locally, objects share the Worker's isolate, so one tally sees all.
import * as assay from "./assay.ts";
import * as baseline from "./baseline.ts";
import { workerOf } from "./either.ts";

const tally = { requests: 0, kvReads: 0, kvWrites: 0, objectRequests: 0, rowsWritten: 0, queueOperations: 0 };

type Method = (...args: never[]) => unknown;

function observe<Target extends object>(
  target: Target,
  hooks: Record<string, (args: unknown[], result: unknown) => unknown>,
): Target {
  for (const [name, hook] of Object.entries(hooks)) {
    const original = (target[name as keyof Target] as Method).bind(target);
    Object.defineProperty(target, name, {
      value: (...args: never[]) => {
        const result = original(...args);
        hook(args, result);
        return result;
      },
    });
  }
  return target;
}

const observed = new WeakSet<object>();

function count(operation: keyof typeof tally, times = 1): void {
  tally[operation] += times;
}

/** A message is written, read and deleted, each billed per 64 KB. */
const queueOperationsFor = (body: unknown): number => 3 * Math.ceil(JSON.stringify(body).length / 64_000);

function meter<Env extends object>(env: Env): Env {
  for (const binding of Object.values(env)) {
    if (typeof binding !== "object" || observed.has(binding)) continue;
    observed.add(binding);
    if ("getByName" in binding) {
      observe(binding, { getByName: () => count("objectRequests") });
    } else if ("getWithMetadata" in binding) {
      observe(binding, { get: ([keys]) => count("kvReads", [keys].flat().length), put: () => count("kvWrites") });
    } else if ("send" in binding) {
      observe(binding, { send: ([body]) => count("queueOperations", queueOperationsFor(body)) });
    }
  }
  return env;
}

const MIN_ROWS_OF_FULL_TURN = 50;

const realNow = Date.now;
let clockOffset = 0;
Date.now = () => realNow() + clockOffset;

const objects = new Map<string, { binding: string; id: DurableObjectId }>();

function metered<Env>(
  binding: string,
  Base: new (state: DurableObjectState, env: Env) => Partial<Pick<DurableObject, "alarm">> & object,
): unknown {
  return class extends Base {
    readonly #sql: SqlStorage;

    constructor(state: DurableObjectState, env: Env) {
      observe(state.storage.sql, {
        exec: (_, cursor) => count("rowsWritten", (cursor as { rowsWritten: number }).rowsWritten),
      });
      observe(state.storage, { setAlarm: () => count("rowsWritten") });
      observe(state.storage.kv, { put: () => count("rowsWritten") });
      super(state, env);
      this.#sql = state.storage.sql;
      objects.set(String(state.id), { binding, id: state.id });
    }

    async tidyUp(): Promise<number> {
      // An alarm deletes only so many rows, and sets itself again.
      for (let written = Infinity; written >= MIN_ROWS_OF_FULL_TURN;) {
        const before = tally.rowsWritten;
        await this.alarm?.();
        written = tally.rowsWritten - before;
      }
      return this.#sql.databaseSize;
    }
  };
}

export const AssayArchive = metered("ASSAY_ARCHIVE", assay.AssayArchive);
export const AssayIndex = metered("ASSAY_INDEX", assay.AssayIndex);
export const AssayWebhooks = metered("ASSAY_DELIVERIES", assay.AssayWebhooks);
export const AssayLedger = metered("ASSAY_LEDGER", assay.AssayLedger);
export const AssayRecords = metered("ASSAY_RECORDS", assay.AssayRecords);
export const AssayRetries = metered("ASSAY_RETRIES", assay.AssayRetries);
export const AssayReviews = metered("ASSAY_REVIEWS", assay.AssayReviews);
export const AssaySettings = metered("ASSAY_SETTINGS", assay.AssaySettings);
export const AssayStatistics = metered("ASSAY_STATISTICS", assay.AssayStatistics);
export const Claims = metered("CLAIMS", baseline.Claims);
export const Keys = metered("KEYS", baseline.Keys);
export const Verdicts = metered("VERDICTS", baseline.Verdicts);

type Namespace = { get(id: DurableObjectId): { tidyUp(): Promise<number> } };

/** Lets days go by, and has every object delete what has expired. Gives the bytes that are left. */
async function skip(days: number, env: Record<string, Namespace>): Promise<number> {
  clockOffset += days * 86_400_000;
  let bytes = 0;
  for (const { binding, id } of [...objects.values()]) bytes += (await env[binding]?.get(id).tidyUp()) ?? 0;
  return bytes;
}

export default {
  fetch(request: Request, env: never, context: ExecutionContext) {
    if (request.url.endsWith("/tally")) return Response.json(tally);
    const days = /\/skip\/(\d+)$/.exec(request.url)?.[1];
    if (days) return skip(Number(days), env).then((bytes) => Response.json(bytes));
    count("requests");
    return workerOf(env).fetch(request, meter(env), context);
  },
  queue: (batch: never, env: never) => workerOf(env).queue(batch, meter(env)),
};
