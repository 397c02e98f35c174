import { checkOptions } from "../values/options.ts";
import type { Path } from "../values/path.ts";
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
}
