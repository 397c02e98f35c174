import type { RuleRun } from "../engine/checks/rule-run.ts";
import { Decimal, type DecimalLike, ROUNDINGS, type Rounding } from "../values/decimal.ts";
import { unknownChoice, unknownOptions } from "../values/options.ts";

export interface Closeness {
  /** The largest difference that passes, or `{ below }` for the smallest that fails. The default is 0. */
  tolerance?: DecimalLike | { below: DecimalLike };
  /** Round the computed side first. The default mode is "half-up". */
  round?: { places: number; mode?: Rounding };
}

export interface ClosenessCheck {
  mistakes: (string | false)[];
  /** The computed value, rounded as asked, if the stated one is too far from it. */
  mismatch(stated: Decimal, computed: Decimal, run: RuleRun): Decimal | undefined;
}

export function checkCloseness({ tolerance = 0, round }: Closeness): ClosenessCheck {
  const isStrict = typeof tolerance === "object" && "below" in tolerance;
  const limit = Decimal.of(isStrict ? tolerance.below : tolerance);
  const limitAsFloat = limit.toNumber();
  return {
    mistakes: [
      (limit.isNegative() || (isStrict && limit.isZero())) && "no difference is within its tolerance.",
      ...unknownOptions(round ?? {}, ["places", "mode"]),
      unknownChoice("round.mode", round?.mode, ROUNDINGS),
    ],
    mismatch(stated, computed, run) {
      const expected = round ? computed.round(round.places, round.mode) : computed;
      const gap = stated.minus(expected).abs();
      if (isStrict ? gap.gte(limit) : gap.gt(limit)) return expected;
      if (limitAsFloat > 0) run.margin(gap.isZero() ? 0 : gap.toNumber() / limitAsFloat);
      return undefined;
    },
  };
}
