import { isAbsent } from "../../values/json.ts";
import type { Path, Position } from "../../values/path.ts";
import { indexIn, innermostList } from "../../values/path.ts";
import type { RuleRun } from "../checks/rule-run.ts";

/** The outputs of a batch share their records, so a long list is read, sent and looked up once for all of them. */
const idsByList = new WeakMap<object, Map<Path, string[]>>();

/** The verdict ids that a record lists as shown. */
export function listedIn(path: Path, run: RuleRun, at: Position): string[] {
  const readIds = (): string[] => run.select(path, at).flatMap(({ value }) => (isAbsent(value) ? [] : String(value)));
  const [name, ...inner] = path.lists;
  if (name === undefined || inner.length > 0 || indexIn(at, name) !== undefined) return readIds();
  const list = run.read(innermostList(path));
  if (!Array.isArray(list)) return [];
  const idsByPath = idsByList.getOrInsertComputed(list, () => new Map<Path, string[]>());
  return idsByPath.getOrInsertComputed(path, readIds);
}
