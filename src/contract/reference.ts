import { LIMITS } from "../values/limits.ts";
import { checkOptions } from "../values/options.ts";
import type { Path } from "../values/path.ts";
import { parsePath } from "../values/path.ts";
import type { RecordSource } from "./record-source.ts";

export interface ReferenceOptions<Item, Context> {
  /** The output may name a record that does not exist. Rules that read it are then skipped. */
  optional?: boolean;
  /** A record that fails this test is treated exactly as one that does not exist. */
  visible?(record: Item, context: Context): boolean;
}

export interface Reference<Item = unknown, IdPath extends string = string, Context = unknown>
  extends ReferenceOptions<Item, Context> {
  recordSource: RecordSource<Item>;
  idPath: IdPath;
}

/**
 * The record whose id stands at `idPath`. A path through a list gives a list of records.
 * A path into another reference, such as `refs.order.customerId`, follows that one.
 * @example references: { order: reference(orders, "orderId") }
 */
export function reference<Item, const IdPath extends string, Context = unknown>(
  recordSource: RecordSource<Item>,
  idPath: IdPath,
  options: ReferenceOptions<Item, Context> = {},
): Reference<Item, IdPath, Context> {
  checkOptions(`The reference by "${idPath}"`, options, ["optional", "visible"]);
  return { recordSource, idPath, ...options };
}

export interface NamedReference extends Reference {
  name: string;
  path: Path;
  /** From 1. It is fetched after the reference that its id comes from. */
  round: number;
}

/** In the order of their rounds. One that is part of a circle gets a round past the limit. */
export function nameReferences(references: Record<string, Reference>): NamedReference[] {
  const paths = new Map(Object.entries(references).map(([name, { idPath }]) => [name, parsePath(idPath)]));
  function roundOf(name: string): number {
    let round = 1;
    let path = paths.get(name);
    while (path?.root === "refs" && round <= LIMITS.referenceRounds) {
      path = paths.get(path.steps[0] as string);
      round++;
    }
    return round;
  }
  const named = Object.entries(references).map(([name, reference]) => ({
    ...reference,
    name,
    path: paths.get(name) as Path,
    round: roundOf(name),
  }));
  return named.sort((a, b) => a.round - b.round);
}
