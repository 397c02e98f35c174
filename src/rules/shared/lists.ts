import type { RuleRun } from "../../engine/checks/rule-run.ts";
import { isAbsent } from "../../values/json.ts";
import type { Field, Path } from "../../values/path.ts";
import { innermostList, parsePath } from "../../values/path.ts";
import type { Applies } from "../kind.ts";
import type { Operand } from "../operands/operand.ts";

/** The fields of each innermost list that the path runs through, without those that have no value. */
export function listsAt(run: RuleRun, path: Path, applies: Applies): Field[][] {
  const lists = run.select(innermostList(path)).filter(({ value }) => !isAbsent(value));
  return lists.map((list) => run.select(path, list.at).filter(({ value, at }) => !isAbsent(value) && applies(at)));
}

export function needsList(path: Path): string | false {
  return path.lists.length === 0 && `"${path.text}" runs through no list.`;
}

/** The path of the record, or of each record, that a path into a reference starts at. */
export function recordsOf({ label }: Operand): Path {
  return parsePath(/^refs\.[^.[]+(?:\[\])?/.exec(label)?.[0] ?? label);
}
