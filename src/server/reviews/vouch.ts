import type { Vouch } from "../../engine/operation/reading.ts";
import { parseVerdict } from "../../engine/verdict/verdict.ts";
import { Problem } from "../../values/problem.ts";
import { parseTime } from "../../values/time.ts";
import type { Act, StoredReview } from "./stored-review.ts";

const shownThroughIn = ({ holdsShownThrough = "" }: Act): number | undefined => parseTime(holdsShownThrough)?.epochMs;

/** A figure that a reviewer gave stands until another is given, since it is newer than the request's. */
export function vouchIn(review: StoredReview, act: Act): Vouch {
  refuseStrayFigures(review, act);
  const stated = [...review.history, act].flatMap((each) =>
    Object.entries(each.figures ?? {}).map(
      ([balance, left]) => [balance, { left, shownThrough: shownThroughIn(each) ?? 0 }] as const,
    ),
  );
  return { shownThrough: shownThroughIn(act), figures: new Map(stated) };
}

/** A figure that would be ignored may be the very reason not to pay. */
function refuseStrayFigures({ verdict, outcome, history }: StoredReview, { figures = {} }: Act): void {
  const findings = [verdict, outcome].flatMap((text) => (text ? parseVerdict(text).findings : []));
  const doubted = findings.filter(({ figureFrom }) => figureFrom === "context").map(({ balance }) => balance);
  const known = new Set([...doubted, ...history.flatMap((earlier) => Object.keys(earlier.figures ?? {}))]);
  if (Object.keys(figures).every((balance) => known.has(balance))) return;
  const detail = "`figures` is only for the `balance` of a finding whose `figureFrom` is `context`.";
  throw new Problem("INVALID_REQUEST", `${detail} The figure of a reference is read from its source.`);
}
