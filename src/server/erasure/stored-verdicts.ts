import { erasedVerdict } from "../../engine/verdict/subject.ts";
import { parseVerdict } from "../../engine/verdict/verdict.ts";
import { stringifyJson } from "../../values/json.ts";
import type { Texts } from "../platform/texts.ts";

/** Replaces the verdicts under these names, which keep stopping a retry. Gives how many still had content. */
export function eraseVerdictsIn(texts: Texts, names: string[]): number {
  let count = 0;
  for (const name of new Set(names)) {
    const text = texts.get(name);
    const erased = text && stringifyJson(erasedVerdict(parseVerdict(text)));
    if (!erased || erased === text) continue;
    texts.rewrite(name, erased);
    count++;
  }
  return count;
}
