import type { Path } from "../values/path.ts";
import { parsePath } from "../values/path.ts";

/** Pairs the items of two lists by a key that both carry, such as invoice lines and order lines by SKU. */
export interface Join {
  from: Path;
  to: Path;
}

export function parseJoin([from, to]: readonly [string, string]): Join {
  return { from: parsePath(from), to: parsePath(to) };
}
