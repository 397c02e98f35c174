import { isAbsent } from "../../../values/json.ts";
import { innermostList, pointerOf } from "../../../values/path.ts";
import { defineKind } from "../../kind.ts";
import { readNumber, valuesOf } from "../../operands/operand.ts";
import { sumOf } from "../../operands/sums.ts";
import * as option from "../../options/index.ts";
import { CLOSENESS, mismatch } from "../../shared/closeness.ts";

/**
 * The shares of a list make 100, or another `whole`.
 * @example rule.percentages("shares-make-100", "owners[].share", { tolerance: "0.1" })
 */
export const percentages = defineKind({
  description: "{shares} make the whole",
  level: "L4",
  options: {
    shares: option.path("numberPath"),
    whole: option.withDefault(option.operand("amount"), 100),
    ...CLOSENESS,
  },
  positional: ["shares"],
  messages: { mismatch: { code: "SUM_MISMATCH", text: "{shares} do not make the whole." } },
  subjects: ({ shares }) => [innermostList(shares)],
  createCheck: (options, say) => (run, applies) => {
    const { shares, whole } = options;
    for (const { value, at } of run.select(innermostList(shares))) {
      if (isAbsent(value) || !applies(at)) continue;
      const expected = readNumber(whole, run, at);
      if (!expected) continue;
      const actual = mismatch(options, expected, sumOf(valuesOf(run.select(shares, at))), run);
      if (actual) run.fail({ ...say("mismatch"), path: pointerOf(shares, at), expected, actual });
    }
  },
});
