import { sameValue } from "../../values/compare.ts";
import { isAbsent } from "../../values/json.ts";
import { DAY, parseTime } from "../../values/time.ts";
import { type Candidate, idOf } from "./candidate.ts";
import { countOf, distinctCount, NEARLY_ALWAYS, shareOf } from "./shares.ts";
import { type Column, columnsOf, type Table } from "./tables.ts";

/** By row, where it has both. */
function daysBetween(earlier: Column, later: Column): Map<number, number> {
  const days = new Map<number, number>();
  for (const row of later.values.keys()) {
    const [start, end] = [earlier, later].map(({ values }) => parseTime(String(values[row])));
    if (start && end) days.set(row, (end.epochMs - start.epochMs) / DAY);
  }
  return days;
}

function comesAfter(later: Column, earlier: Column): boolean {
  const gaps = [...daysBetween(earlier, later).values()];
  const isInOrder = shareOf(gaps, (gap) => gap >= 0) >= NEARLY_ALWAYS;
  return isInOrder && countOf(gaps, (gap) => gap > 0) >= 5 + 3 * countOf(gaps, (gap) => gap < 0);
}

function countsDays({ values }: Column, earlier: Column, later: Column): boolean {
  const gaps = [...daysBetween(earlier, later)].filter(([row]) => !isAbsent(values[row]));
  const isVaried = distinctCount(gaps.map(([, gap]) => gap)) >= 3;
  return isVaried && shareOf(gaps, ([row, gap]) => sameValue(values[row], gap)) >= NEARLY_ALWAYS;
}

function candidateFor(later: Column, earlier: Column, table: Table): Candidate {
  const subject = later.path;
  const days = columnsOf(table, "number").find((each) => countsDays(each, earlier, later))?.path;
  const since = earlier.path;
  return days
    ? {
        kind: "duration",
        id: idOf(days, "between dates"),
        args: [subject],
        options: { since, days },
        standing: "law",
        subject,
      }
    : { kind: "after", id: idOf(subject, "not before", since), args: [subject, since], standing: "habit", subject };
}

/** The orders of dates, and the fields that count the days between two. */
export function dateRulesIn(table: Table): Candidate[] {
  const dates = columnsOf(table, "date");
  const before = new Map(dates.map((later) => [later, dates.filter((each) => comesAfter(later, each))]));
  return [...before].flatMap(([later, earlier]) => {
    // An order through a third date implies this one, but only where that date is given.
    const implied = earlier.filter(({ values }) => !values.some(isAbsent)).flatMap((each) => before.get(each) ?? []);
    return earlier.flatMap((each) => {
      const candidate = candidateFor(later, each, table);
      return candidate.kind === "after" && implied.includes(each) ? [] : [candidate];
    });
  });
}
