// Either Worker, with ledgers that can be filled. Each filler is a copy of a real claim, under a new key.
import * as assay from "./assay.ts";
import * as baseline from "./baseline.ts";
import { workerOf } from "./either.ts";

export * from "./assay.ts";
export * from "./baseline.ts";

const CLAIMS_AT_ONCE = 25_000;
const ledgers = new Set<string>();

function fillable<Env>(Base: new (state: DurableObjectState, env: Env) => object): unknown {
  return class extends Base {
    readonly #sql: SqlStorage;

    constructor(state: DurableObjectState, env: Env) {
      super(state, env);
      this.#sql = state.storage.sql;
      ledgers.add(state.id.name ?? "");
    }

    fill(): number {
      const [, ...others] = this.#sql.exec("SELECT * FROM claims LIMIT 0").columnNames;
      const copies = `WITH RECURSIVE copies(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM copies WHERE n < ?)
        INSERT INTO claims SELECT substr(key, 1, 4) || lower(hex(randomblob(16))), ${others}
        FROM (SELECT * FROM claims LIMIT 1), copies`;
      this.#sql.exec(copies, CLAIMS_AT_ONCE);
      return this.#sql.exec<{ count: number }>("SELECT count(*) AS count FROM claims").one().count;
    }
  };
}

export const AssayLedger = fillable(assay.AssayLedger);
export const Claims = fillable(baseline.Claims);

type Ledgers = { getByName(name: string): { fill(): Promise<number> } };

/** Adds to every ledger, and gives how many claims they hold. */
async function fill(namespace: Ledgers): Promise<Response> {
  let count = 0;
  for (const name of ledgers) count += await namespace.getByName(name).fill();
  return Response.json(count);
}

export default {
  fetch(request: Request, env: Record<string, Ledgers>, context: ExecutionContext) {
    if (request.url.endsWith("/fill")) return fill((env.CLAIMS ?? env.ASSAY_LEDGER) as Ledgers);
    return workerOf(env).fetch(request, env as never, context);
  },
  queue: (batch: never, env: never) => workerOf(env).queue(batch, env),
};
