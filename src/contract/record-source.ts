import * as z from "zod";
import { isNumeric } from "../values/compare.ts";
import { frozenCopy, getKey, isAbsent, isObject, mapChildren } from "../values/json.ts";
import { NAME_PATTERN } from "../values/name.ts";
import { checkOptions } from "../values/options.ts";
import { toPointer } from "../values/pointer.ts";
import { Problem } from "../values/problem.ts";
import { type Duration, durationMs } from "../values/time.ts";

/**
 * What a lookup is told beside the ids.
 * @example const lookup: Lookup = (ids, { tenant, signal }) => findOrders(tenant, ids, signal);
 */
export interface LookupCall {
  kind: string;
  tenant: string;
  /** The Worker's variables, secrets and bindings. */
  env: Record<string, unknown>;
  /** Aborts at the source's deadline. */
  signal: AbortSignal;
}

/**
 * Gives the records that exist among the ids, in any order. It throws if it cannot tell.
 * @example const lookup: Lookup = (ids) => ORDERS.filter((order) => ids.includes(order.id));
 */
export type Lookup = (ids: string[], call: LookupCall) => Promise<unknown[]> | unknown[];

export interface RecordSourceOptions<Schema> {
  /** Names the source in routes and caches, such as "purchase-order". */
  kind: string;
  /** The part of a record that rules read. It has an `id`. */
  schema: Schema;
  /** How stale a record may be. Without it, records are read fresh. Never set it for owners, balances or states. */
  maxAge?: Duration;
  /** Where records come from. The default is the built-in store. */
  lookup?: Lookup;
  /** The default is "3s". */
  deadline?: Duration;
}

/**
 * Where the records of one kind come from. `defineSource` makes one.
 * @example const orders: RecordSource = defineSource({ kind: "order", schema });
 */
export interface RecordSource<Item = unknown> {
  kind: string;
  schema: z.ZodType<Item>;
  maxAgeMs: number;
  deadlineMs: number;
  lookup: Lookup | undefined;
  /** Set if its records are a tool's results in the conversation, and so are never fetched. */
  results?: { tool: string; key: string };
  /** The id in the form that records are filed under, or undefined if no record can have it. */
  canonicalId(id: unknown): string | undefined;
}

/**
 * Declares a kind of trusted record that outputs can refer to.
 * @example const orders = defineSource({ kind: "order", schema: z.object({ id: identifier(), total: money() }) });
 */
export function defineSource<Schema extends z.ZodObject<{ id: z.ZodType<string> }, z.core.$ZodObjectConfig>>(
  options: RecordSourceOptions<Schema>,
): RecordSource<z.output<Schema>> {
  checkOptions(`Source "${options.kind}"`, options, ["kind", "schema", "maxAge", "lookup", "deadline"]);
  const { kind, schema, maxAge, lookup, deadline = "3s" } = options;
  if (!NAME_PATTERN.test(kind)) throw new TypeError(`"${kind}" is not a kind of letters, digits, "-" and "_".`);
  const idSchema = z.compile(schema.shape.id);
  return {
    kind,
    schema: z.compile(schema as z.ZodType) as z.ZodType<z.output<Schema>>,
    maxAgeMs: maxAge ? durationMs(maxAge) : 0,
    deadlineMs: durationMs(deadline),
    lookup,
    canonicalId: (id) => (typeof id === "string" || isNumeric(id) ? idSchema.safeParse(String(id)).data : undefined),
  };
}

export interface ParsedRecord {
  id: string;
  /** As the source gave it. */
  raw: unknown;
  /** As rules see it. */
  value: unknown;
}

const given = new WeakMap<object, unknown>();

/** A record as its source gave it, less what its schema does not read. A transform need not take its own output. */
export function asGiven(record: unknown): unknown {
  const within = (raw: unknown, read: unknown): unknown =>
    isObject(read) || Array.isArray(read)
      ? mapChildren(raw, (child, key) =>
          getKey(read, key) === undefined ? undefined : within(child, getKey(read, key)),
        )
      : raw;
  return within(given.get(record as object), record);
}

/** Undefined for a record that is deleted or another tenant's: to the caller, neither exists. */
export function readRecord(recordSource: RecordSource, raw: unknown, tenant: string): ParsedRecord | undefined {
  const isDeleted = ![undefined, null, false, 0, "", "false"].includes(getKey(raw, "deleted") as boolean);
  if (isDeleted || (getKey(raw, "tenant") ?? tenant) !== tenant) return undefined;
  const id = getKey(raw, "id");
  const { data, error } = recordSource.schema.safeParse(
    isObject(raw) && !isAbsent(id) ? { ...raw, id: String(id) } : raw,
  );
  if (!error) {
    const value = frozenCopy(data) as object;
    given.set(value, raw);
    return { id: getKey(data, "id") as string, raw, value };
  }
  const faults = error.issues.slice(0, 3).map(({ path, message }) => `${toPointer(path)}: ${message}`);
  throw new Problem("INVALID_RECORD", `The ${recordSource.kind} record does not fit its schema. ${faults.join("; ")}`);
}
