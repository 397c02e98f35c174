import type { RuleRun } from "../../engine/checks/rule-run.ts";
import type { Path, Position } from "../../values/path.ts";
import { indexIn } from "../../values/path.ts";

/** Whether reading these paths can give another result at this position than at none. */
export function dependsOn(paths: Path[], at: Position): boolean {
  return at !== undefined && paths.some(({ lists }) => lists.some((list) => indexIn(at, list) !== undefined));
}

/** Computes for this position, or once for the whole run where the position makes no difference. */
export function cachedAcrossItems<Result>(
  run: RuleRun,
  key: { paths: Path[] },
  at: Position,
  compute: () => Result,
): Result {
  return at === undefined || dependsOn(key.paths, at) ? compute() : run.once(key, compute);
}
