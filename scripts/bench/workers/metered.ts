// Either Worker, with every billed operation counted. Locally, objects share the Worker's isolate, so one tally sees all.
import * as assay from "./assay.ts";
import * as baseline from "./baseline.ts";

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
    } else {
      observe(binding, { send: ([body]) => count("queueOperations", queueOperationsFor(body)) });
    }
  }
  return env;
}

function metered<Env>(Base: new (state: DurableObjectState, env: Env) => object): unknown {
  return class extends Base {
    constructor(state: DurableObjectState, env: Env) {
      observe(state.storage.sql, {
        exec: (_, cursor) => count("rowsWritten", (cursor as { rowsWritten: number }).rowsWritten),
      });
      observe(state.storage, { setAlarm: () => count("rowsWritten") });
      observe(state.storage.kv, { put: () => count("rowsWritten") });
      super(state, env);
    }
  };
}

export const AssayArchive = metered(assay.AssayArchive);
export const AssayIndex = metered(assay.AssayIndex);
export const AssayWebhooks = metered(assay.AssayWebhooks);
export const AssayLedger = metered(assay.AssayLedger);
export const AssayRecords = metered(assay.AssayRecords);
export const AssayRetries = metered(assay.AssayRetries);
export const AssayReviews = metered(assay.AssayReviews);
export const AssaySettings = metered(assay.AssaySettings);
export const AssayStatistics = metered(assay.AssayStatistics);
export const Claims = metered(baseline.Claims);
export const Keys = metered(baseline.Keys);
export const Verdicts = metered(baseline.Verdicts);

const workerOf = (env: object) => ("CLAIMS" in env ? baseline.default : assay.default);

export default {
  fetch(request: Request, env: never, context: ExecutionContext) {
    if (request.url.endsWith("/tally")) return Response.json(tally);
    count("requests");
    return workerOf(env).fetch(request, meter(env), context);
  },
  queue: (batch: never, env: never) => workerOf(env).queue(batch, meter(env)),
};
