import { canonicalJson, getKey, isObject } from "./json.ts";
import { type Step, toPointer } from "./pointer.ts";

export interface Difference {
  /** A JSON Pointer. */
  path: string;
  before?: unknown;
  after?: unknown;
}

/** Items that were removed or added do not count as changes to those after them. */
function differencesOfLists(before: unknown[], after: unknown[], steps: Step[]): Difference[] {
  const [old, fresh] = [before, after].map((list) => list.map((item) => canonicalJson(item ?? null))) as [
    string[],
    string[],
  ];
  const [lastInOld, lastInFresh] = [old, fresh].map((texts) => new Map(texts.map((text, index) => [text, index])));
  const found: Difference[][] = [];
  let [from, to] = [0, 0];
  while (from < old.length || to < fresh.length) {
    const surplus = old.length - from - (fresh.length - to);
    const differs = old[from] !== fresh[to];
    const isRemoved = differs && surplus > 0 && (lastInOld?.get(fresh[to] ?? "") ?? -1) > from;
    const isAdded = differs && surplus < 0 && (lastInFresh?.get(old[from] ?? "") ?? -1) > to;
    const takesOld = !isAdded && from < old.length;
    const takesFresh = !isRemoved && to < fresh.length;
    const place = [...steps, takesFresh ? to : from];
    found.push(differences(takesOld ? before[from] : undefined, takesFresh ? after[to] : undefined, place));
    if (takesOld) from++;
    if (takesFresh) to++;
  }
  return found.flat();
}

/** The innermost places at which two values differ. */
export function differences(before: unknown, after: unknown, steps: Step[] = []): Difference[] {
  if (Array.isArray(before) && Array.isArray(after)) return differencesOfLists(before, after, steps);
  if (isObject(before) && isObject(after)) {
    const keys = new Set([...Object.keys(before), ...Object.keys(after)]);
    return [...keys].flatMap((key) => differences(getKey(before, key), getKey(after, key), [...steps, key]));
  }
  const areGiven = before !== undefined && after !== undefined;
  const isSame = before === after || (areGiven && canonicalJson(before) === canonicalJson(after));
  return isSame ? [] : [{ path: toPointer(steps), before, after }];
}
