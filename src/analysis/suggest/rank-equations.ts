import type { Equation, Quantity } from "./equation.ts";
import { accuracyOf, extend, gapAt, guard, loosen, membersOf, valueAt, varietyOf } from "./equation.ts";
import { coresFor } from "./equation-search.ts";
import { withoutImplied } from "./implied.ts";
import { countOf, sampleOf, shareOf } from "./shares.ts";

const SEARCHED_ROWS = 600;
const MIN_ACCURACY = 0.75;
const MIN_VARIETY = 4;

/** The equations that nearly always hold in these rows, and give one of these results. The best come first. */
export function equationsIn(allRows: number[], quantities: Quantity[], results: Quantity[]): Equation[] {
  const rows = sampleOf(allRows, SEARCHED_ROWS);
  const size = (quantity: Quantity): number =>
    rows.reduce((sum, row) => sum + Math.abs(valueAt(quantity, row) || 0), 0);

  /** Of the ways to turn one equation round, people write the one whose result is large and comes last. */
  function merit(equation: Equation): number {
    const members = membersOf(equation);
    const isLarge = 2 * size(equation.result) >= Math.max(...members.map(size));
    const lateness = quantities.indexOf(equation.result) / quantities.length;
    const subtractions = countOf(
      equation.terms,
      ({ quantity, sign }) => sign < 0 && 2 * size(quantity) > size(equation.result),
    );
    const listSums = countOf(members, ({ isListSum }) => isListSum);
    const silence = shareOf(rows, (row) => Number.isNaN(gapAt(equation, row)));
    const clumsiness = 10 * silence + subtractions / 2 + listSums / 10;
    const cost = members.length + clumsiness - (isLarge ? 1 : 0) - lateness / 4;
    return accuracyOf(equation, rows) - cost / 50;
  }

  const found = results
    .filter(({ isListSum }) => !isListSum)
    .flatMap((result) => coresFor(result, quantities, rows))
    .map((core) => loosen(guard(extend(core, quantities, rows), rows), rows))
    .filter((each) => accuracyOf(each, rows) >= MIN_ACCURACY && varietyOf(each, rows) >= MIN_VARIETY)
    .map((equation) => ({ equation, merit: merit(equation) }))
    .sort((a, b) => b.merit - a.merit);
  return withoutImplied(
    found.map(({ equation }) => equation),
    rows,
  );
}
