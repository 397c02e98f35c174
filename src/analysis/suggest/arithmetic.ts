import { type Candidate, idOf, type Standing } from "./candidate.ts";
import { rule } from "./code.ts";
import type { Equation, Quantity } from "./equation.ts";
import { accuracyOf, extend, guard, loosen, membersOf, quantitiesOf, valueAt, varietyOf } from "./equation.ts";
import { coresFor } from "./equation-search.ts";
import { withoutImplied } from "./implied.ts";
import { countOf, sampleOf } from "./shares.ts";
import { type Table, withInner } from "./tables.ts";

const SEARCHED_ROWS = 600;
const MAX_QUANTITIES = 40;
const MIN_ACCURACY = 0.75;
const MIN_VARIETY = 4;
const ROUNDED_IN_STEPS = 0.02;

const rowsOf = ({ owners }: Table): number[] => [...owners.keys()];

function equationsIn(table: Table): Equation[] {
  const rows = sampleOf(rowsOf(table), SEARCHED_ROWS);
  const quantities = quantitiesOf(table).slice(0, MAX_QUANTITIES);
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
    const clumsiness = (equation.guards.length + subtractions) / 2 + listSums / 10;
    const cost = members.length + clumsiness - (isLarge ? 1 : 0) - lateness / 4;
    return accuracyOf(equation, rows) - cost / 50;
  }

  const found = quantities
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

const oneOrMany = (paths: string[]): string | string[] | undefined => (paths.length > 1 ? paths : paths[0]);

/** The same equation over other rows. */
function movedTo(quantities: Quantity[], equation: Equation): Equation {
  const move = (old: Quantity): Quantity => quantities.find(({ path }) => path === old.path) ?? old;
  const { result, factors, divisor, terms, guards, tolerance } = equation;
  return {
    result: move(result),
    factors: factors.map(move),
    divisor: typeof divisor === "object" ? move(divisor) : divisor,
    terms: terms.map(({ quantity, sign }) => ({ quantity: move(quantity), sign })),
    guards: guards.map(move),
    tolerance,
  };
}

function candidateOf(equation: Equation, standing: Standing, tablePath: string): Candidate {
  const { result, factors, divisor, terms, guards, tolerance } = equation;
  const signed = (sign: number): string | string[] | undefined =>
    oneOrMany(terms.filter((term) => term.sign === sign).map(({ quantity }) => quantity.path));
  const present = guards.map(({ path }) => rule.call("present", path));
  const isProduct = factors.length > 0;
  const over = typeof divisor === "object" ? divisor.path : divisor;
  return {
    kind: isProduct ? "product" : "sum",
    id: idOf(result.path, isProduct ? "multiplies out" : "adds up"),
    args: [result.path],
    options: {
      ...(isProduct ? { of: factors.map(({ path }) => path), over, plus: signed(1) } : { of: signed(1) ?? 0 }),
      minus: signed(-1),
      tolerance: tolerance > 0 ? String(tolerance) : undefined,
      when: present.length > 1 ? rule.call("all", ...present) : present[0],
    },
    standing,
    subject: result.path,
    complete(all) {
      const table = withInner(all).find(({ path }) => path === tablePath) as Table;
      const quantities = quantitiesOf(table);
      const rows = rowsOf(table);
      return candidateOf(loosen(extend(movedTo(quantities, equation), quantities, rows), rows), standing, tablePath);
    },
  };
}

/** The sums and products that nearly always hold. */
export function arithmeticIn(root: Table): Candidate[] {
  const found = withInner(root).flatMap((table) => equationsIn(table).map((equation) => ({ table, equation })));
  const sums = found.filter(({ equation }) => equation.factors.length === 0);
  const summed = new Set(sums.flatMap(({ equation }) => membersOf(equation).map(({ path }) => path)));
  return found.map(({ table, equation }) => {
    const { result, factors, terms } = equation;
    const isCopy = factors.length === 0 && terms.length === 1 && !terms[0]?.quantity.isListSum;
    // A result that is really wrong would break its sum too, so its product can afford others' ways of rounding.
    const isWitnessed = factors.length > 0 && summed.has(result.path);
    const tolerance = Math.max(equation.tolerance, isWitnessed ? ROUNDED_IN_STEPS : 0);
    return candidateOf({ ...equation, tolerance }, isCopy || isWitnessed ? "habit" : "law", table.path);
  });
}
