import { identityOf, toDecimal } from "../../../values/compare.ts";
import { isAbsent } from "../../../values/json.ts";
import { pointerOf } from "../../../values/path.ts";
import { defineKind } from "../../kind.ts";
import { sumOf } from "../../operands/sums.ts";
import * as option from "../../options/index.ts";
import { CLOSENESS, mismatch } from "../../shared/closeness.ts";

/**
 * Each total is the sum of the terms that share its key, and every term has a total.
 * @example rule.sumBy("vat-by-rate", "vat[].net", { of: "lines[].amount", on: ["vat[].rate", "lines[].rate"] })
 */
export const sumBy = defineKind({
  description: "each {totals} is the sum of its {of}",
  level: "L4",
  options: {
    totals: option.path("numberPath"),
    of: option.operand("numberPath"),
    /** The key of each total, and the key of each term. */
    on: option.join,
    ...CLOSENESS,
  },
  positional: ["totals"],
  messages: {
    mismatch: { code: "SUM_MISMATCH", text: "{totals} is not the sum of its {of}." },
    noTotal: { code: "NO_PARTNER", text: "No item of {totals} totals this group." },
  },
  createCheck: (options, say) => (run, applies) => {
    const { totals, of: terms, on } = options;
    const groups = Map.groupBy(run.select(on.to), ({ value }) => identityOf(value));
    for (const { value, at } of run.select(totals)) {
      const key = identityOf(run.select(on.from, at)[0]?.value);
      const computed = sumOf((groups.get(key) ?? []).flatMap((item) => terms.values(run, item.at)));
      // A second total for the same key has nothing left to add up.
      groups.delete(key);
      if (isAbsent(value) || !applies(at)) continue;
      const expected = mismatch(options, toDecimal(value), computed, run);
      if (expected) run.fail({ ...say("mismatch"), path: pointerOf(totals, at), expected, actual: value });
    }
    for (const group of groups.values()) {
      const first = group.find(({ value, at }) => !isAbsent(value) || terms.values(run, at).length > 0);
      if (!first) continue;
      run.fail({ ...say("noTotal"), path: pointerOf(on.to, first.at), expected: "a total", actual: first.value });
    }
  },
});
