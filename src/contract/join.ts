import type { Path } from "../values/path.ts";
import { parsePath } from "../values/path.ts";

/** Pairs the items of two lists by a key that both carry, such as invoice lines and order lines by SKU. */
export interface Join {
  from: Path;
  to: Path;
}

export function parseJoin(on: readonly [string, string] | undefined): Join | undefined {
  return on && { from: parsePath(on[0]), to: parsePath(on[1]) };
}
