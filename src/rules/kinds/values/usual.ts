import { limitName, overrideNotice, overridesFor } from "../../../engine/checks/controls.ts";
import type { RuleRun } from "../../../engine/checks/rule-run.ts";
import { sameValue, toDecimal } from "../../../values/compare.ts";
import type { Decimal } from "../../../values/decimal.ts";
import { eachField } from "../../each-field.ts";
import { defineKind } from "../../kind.ts";
import * as option from "../../options/index.ts";

/** An admin's limit for the group, or else the learned one. With neither, the verdict gets a notice. */
function limitFor(run: RuleRun, group: unknown, minHistory: number): Decimal | undefined {
  const overrides = overridesFor(run.controls, run.ruleId, run.nowMs).filter((each) => each.action === "limit");
  const manual = overrides.findLast((each) => each.group === undefined || sameValue(each.group, group));
  if (manual) {
    run.notice("LIMIT_OVERRIDDEN", overrideNotice(manual).message);
    return toDecimal(manual.limit);
  }
  const learned = run.controls.limits[limitName(run.ruleId, run.tenant, group)];
  if (learned && learned.count >= minHistory) return toDecimal(learned.limit);
  run.notice("HISTORY_TOO_SHORT", `The rule needs ${minHistory} accepted values and has ${learned?.count ?? 0}.`);
  return undefined;
}

/**
 * The value is not above a quantile of those accepted before. It warns, unless told otherwise.
 * @example rule.usual("amount-is-usual", "total", { per: "currency" })
 */
export const usual = defineKind({
  description: "{field} is not unusually high",
  level: "L5",
  severity: "warn",
  options: {
    field: option.path("outputNumberPath"),
    /** The default is 0.99. */
    quantile: option.withDefault(option.plain<number>(), 0.99),
    /** How many days of accepted values count, at most 90, which is the default. */
    days: option.withDefault(option.plain<number>(), 90),
    /** Learn one limit for each value of this field. */
    per: option.optional(option.path("groupPath")),
    /** With fewer accepted values, the rule says so and passes. The default is 200. */
    minHistory: option.withDefault(option.plain<number>(), 200),
  },
  positional: ["field"],
  messages: { unusual: { code: "UNUSUAL_VALUE", text: "The value is above the usual range." } },
  mistakes: ({ quantile, days }) => [
    !(quantile > 0 && quantile < 1) && "its quantile must be between 0 and 1.",
    !(days >= 1 && days <= 90) && "its days must be from 1 to 90.",
  ],
  traits: ({ field, per, quantile, days }) => ({ learns: { path: field, per, quantile, days } }),
  createCheck: ({ field, per, minHistory }, say) =>
    eachField(field, (value, run, at) => {
      const group = per && (run.select(per, at)[0]?.value ?? null);
      const limit = limitFor(run, group, minHistory);
      if (!limit || toDecimal(value).lte(limit)) return undefined;
      return { ...say("unusual"), expected: `at most ${limit}` };
    }),
});
