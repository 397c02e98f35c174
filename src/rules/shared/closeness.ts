import type { RuleRun } from "../../engine/checks/rule-run.ts";
import type { DecimalLike, Rounding } from "../../values/decimal.ts";
import { Decimal, ROUNDINGS } from "../../values/decimal.ts";
import { getKey } from "../../values/json.ts";
import { unknownChoice, unknownOptions } from "../../values/options.ts";
import * as option from "../options/index.ts";
import type { Option, ParsedOptions } from "../options/option.ts";

type WrittenTolerance = DecimalLike | { below: DecimalLike };

export interface Tolerance {
  limit: Decimal;
  /** A difference of exactly the limit fails. */
  isStrict: boolean;
}

function parseTolerance(given: unknown): Tolerance {
  const written = (given ?? 0) as WrittenTolerance;
  const isStrict = typeof written === "object" && "below" in written;
  return { limit: Decimal.of(isStrict ? written.below : written), isStrict };
}

const tolerance: Option<{ plain: WrittenTolerance }, Tolerance, true> = {
  isOptional: true,
  parse: parseTolerance,
  mistakes(given) {
    const { limit, isStrict } = parseTolerance(given);
    const admitsNothing = isStrict ? limit.lte(0) : limit.isNegative();
    return [admitsNothing && "no difference is within its tolerance."];
  },
};

const round = option.optional({
  ...option.plain<{ places: number; mode?: Rounding }>(),
  mistakes: (given) => [
    ...unknownOptions(given as object, ["places", "mode"]),
    unknownChoice("round.mode", getKey(given, "mode"), ROUNDINGS),
  ],
});

/** The options of any kind that compares a stated number with one that it works out. */
export const CLOSENESS = {
  /** The largest difference that passes, or `{ below }` for the smallest that fails. The default is 0. */
  tolerance,
  /** Round the computed side first. The default mode is "half-up". */
  round,
};

type Closeness = Partial<ParsedOptions<typeof CLOSENESS>> & { tolerance: Tolerance };

/** The computed value, rounded as asked, if the stated one is too far from it. */
export function mismatch(closeness: Closeness, stated: Decimal, computed: Decimal, run: RuleRun): Decimal | undefined {
  const { limit, isStrict } = closeness.tolerance;
  const expected = closeness.round ? computed.round(closeness.round.places, closeness.round.mode) : computed;
  const gap = stated.minus(expected).abs();
  if (isStrict ? gap.gte(limit) : gap.gt(limit)) return expected;
  if (!limit.isZero()) run.margin(gap.toNumber() / limit.toNumber());
  return undefined;
}
