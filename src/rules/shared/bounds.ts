import type { RuleRun } from "../../engine/checks/rule-run.ts";
import { Decimal } from "../../values/decimal.ts";
import type { Position } from "../../values/path.ts";
import { readNumber } from "../operands/operand.ts";
import * as option from "../options/index.ts";
import type { ParsedOptions } from "../options/option.ts";

const bound = option.optional(option.operand("amount"));

/** The options of any kind that has bounds. */
export const BOUNDS = { min: bound, max: bound, above: bound, below: bound };

export type Bounds = ParsedOptions<typeof BOUNDS>;

export const BOUND_MESSAGES = {
  tooSmall: { code: "OUT_OF_RANGE", text: "The value is too small." },
  tooLarge: { code: "OUT_OF_RANGE", text: "The value is too large." },
};

const SIDES = [
  { name: "min", words: "at least", isLower: true, isStrict: false },
  { name: "above", words: "above", isLower: true, isStrict: true },
  { name: "max", words: "at most", isLower: false, isStrict: false },
  { name: "below", words: "below", isLower: false, isStrict: true },
] as const;

export function boundMistakes(bounds: Bounds): string[] {
  const sides = SIDES.filter(({ name }) => bounds[name]);
  const mistakes = sides.length === 0 ? ["it has no bounds."] : [];
  for (const lower of sides.filter(({ isLower }) => isLower)) {
    for (const upper of sides.filter(({ isLower }) => !isLower)) {
      const low = bounds[lower.name]?.constant;
      const high = bounds[upper.name]?.constant;
      if (!(low instanceof Decimal && high instanceof Decimal)) continue;
      const isEmpty = lower.isStrict || upper.isStrict ? low.gte(high) : low.gt(high);
      if (isEmpty) mistakes.push(`nothing is both ${lower.words} ${low} and ${upper.words} ${high}.`);
    }
  }
  return mistakes;
}

export interface BrokenBound {
  messageId: keyof typeof BOUND_MESSAGES;
  /** Such as "at most 100". */
  expected: string;
}

/** The first bound that the value breaks. A bound with no value is no bound. */
export function brokenBound(bounds: Bounds, value: Decimal, run: RuleRun, at: Position): BrokenBound | undefined {
  for (const { name, words, isLower, isStrict } of SIDES) {
    const limit = readNumber(bounds[name], run, at);
    if (!limit) continue;
    const order = isLower ? value.cmp(limit) : limit.cmp(value);
    if (order > 0 || (order === 0 && !isStrict)) continue;
    return { messageId: isLower ? "tooSmall" : "tooLarge", expected: `${words} ${limit}` };
  }
  return undefined;
}
