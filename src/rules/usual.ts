import type { ContextPath, OutputPath } from "../contract/paths.ts";
import type { Rule, Scope } from "../contract/rule.ts";
import { limitName, overridesFor } from "../engine/checks/controls.ts";
import { overrideNotice } from "../engine/checks/run-rules.ts";
import { sameValue, toDecimal } from "../values/compare.ts";
import type { Decimal } from "../values/decimal.ts";
import { parsePath } from "../values/path.ts";
import { fieldRule, type RuleOptions } from "./create-rule.ts";

export interface UsualOptions<S extends Scope> extends RuleOptions<S> {
  /** The default is 0.99. */
  quantile?: number;
  /** How many days of accepted values count, at most 90, which is the default. */
  days?: number;
  /** Learn one limit for each value of this field. */
  per?: OutputPath<S["value"]> | ContextPath<S["context"]>;
  /** With fewer accepted values, the rule says so and passes. The default is 200. */
  minHistory?: number;
}

/** The value is not above a quantile of those accepted before. It warns, unless told otherwise. */
export function usual<S extends Scope>(
  id: string,
  field: OutputPath<S["value"], Decimal | number>,
  options: UsualOptions<S> = {},
): Rule {
  const { quantile = 0.99, days = 90, minHistory = 200 } = options;
  const per = options.per === undefined ? undefined : parsePath(options.per);
  const learns = { path: parsePath(field), per, quantile, days };
  const mistakes = [
    !(quantile > 0 && quantile < 1) && "its quantile must be between 0 and 1.",
    !(days >= 1 && days <= 90) && "its days must be from 1 to 90.",
  ];
  return fieldRule(
    id,
    field,
    options,
    { kind: "usual", level: "L5", severity: "warn", reads: per && [per], learns, mistakes },
    (value, run, at) => {
      const group = per && (run.select(per, at)[0]?.value ?? null);
      const manual = overridesFor(run.controls, id, run.nowMs).findLast(
        (override) => override.action === "limit" && (override.group === undefined || sameValue(override.group, group)),
      );
      const learned = run.controls.limits[limitName(id, run.tenant, group)];
      if (manual) run.notice("LIMIT_OVERRIDDEN", overrideNotice(manual).message);
      else if (!learned || learned.count < minHistory) {
        run.notice("HISTORY_TOO_SHORT", `The rule needs ${minHistory} accepted values and has ${learned?.count ?? 0}.`);
        return undefined;
      }
      const limit = toDecimal(manual?.action === "limit" ? manual.limit : learned?.limit);
      if (toDecimal(value).lte(limit)) return undefined;
      return { code: "UNUSUAL_VALUE", message: "The value is above the usual range.", expected: `at most ${limit}` };
    },
  );
}
