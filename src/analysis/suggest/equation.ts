import { isAbsent } from "../../values/json.ts";
import { bestOf, countOf, distinctCount } from "./shares.ts";
import { columnsOf, type Table } from "./tables.ts";

// The search works in floating point, for speed. What it proposes is then tried by the real, exact rules.

/** A numeric field of a row, or the sum of one over a list in the row. */
export interface Quantity {
  path: string;
  isListSum: boolean;
  /** NaN where it has no value. */
  values: number[];
}

export interface Term {
  quantity: Quantity;
  sign: 1 | -1;
}

/** result = factors ÷ divisor + terms */
export interface Equation {
  result: Quantity;
  factors: Quantity[];
  divisor?: Quantity | 100;
  terms: Term[];
  /** Without a value in these, the equation says nothing. */
  guards: Quantity[];
  tolerance: number;
}

export const EPSILON = 1e-6;
export const HALF_A_CENT = 0.005;
const SIGNS = [1, -1] as const;

export const valueAt = ({ values }: Quantity, row: number): number => values[row] ?? Number.NaN;
export const termsOf = (quantities: Quantity[]): Term[] =>
  quantities.flatMap((quantity) => SIGNS.map((sign) => ({ quantity, sign })));

export function quantitiesOf(table: Table): Quantity[] {
  const own = columnsOf(table, "number").map(({ path, values }) => ({
    path,
    isListSum: false,
    values: values.map((value) => (isAbsent(value) ? Number.NaN : Number(String(value)))),
  }));
  const summed = table.inner.flatMap((inner) =>
    quantitiesOf(inner).map(({ path, values }) => {
      const sums = table.owners.map(() => 0);
      for (const [row, owner] of inner.owners.entries()) sums[owner] = (sums[owner] ?? 0) + (values[row] || 0);
      return { path, isListSum: true, values: sums };
    }),
  );
  return [...own, ...summed];
}

export function membersOf({ result, factors, divisor, terms }: Equation): Quantity[] {
  const divisors = typeof divisor === "object" ? [divisor] : [];
  return [result, ...factors, ...divisors, ...terms.map(({ quantity }) => quantity)];
}

/** How far the result is above what it should be, or NaN if the equation says nothing about this row. */
export function gapAt({ result, factors, divisor, terms, guards }: Equation, row: number): number {
  if (guards.some((guard) => Number.isNaN(valueAt(guard, row)))) return Number.NaN;
  let computed = factors.length > 0 ? 1 : 0;
  for (const factor of factors) computed *= valueAt(factor, row);
  computed /= (typeof divisor === "object" ? valueAt(divisor, row) : divisor) || 1;
  for (const { quantity, sign } of terms) computed += sign * (valueAt(quantity, row) || 0);
  return valueAt(result, row) - computed;
}

export const holdsAt = (equation: Equation, row: number): boolean =>
  Math.abs(gapAt(equation, row)) <= equation.tolerance + EPSILON;
const failsAt = (equation: Equation, row: number): boolean =>
  Math.abs(gapAt(equation, row)) > equation.tolerance + EPSILON;

export const failuresOf = (equation: Equation, rows: number[]): number =>
  countOf(rows, (row) => failsAt(equation, row));

/** The share of the rows that it speaks of in which it holds. Zero for zero shows nothing, and is not counted. */
export function accuracyOf(equation: Equation, rows: number[]): number {
  const holding = countOf(rows, (row) => holdsAt(equation, row) && valueAt(equation.result, row) !== 0);
  return holding / (holding + failuresOf(equation, rows) || 1);
}

/** One that holds for only a few different results may hold by chance. */
export function varietyOf(equation: Equation, rows: number[]): number {
  const results = rows.filter((row) => holdsAt(equation, row)).map((row) => valueAt(equation.result, row));
  return distinctCount(results.filter(Boolean));
}

const withTerms = (equation: Equation, ...terms: Term[]): Equation => ({
  ...equation,
  terms: [...equation.terms, ...terms],
});

/** The equation with one more part. Two terms that only ever come together are tried as one. */
function extensionsOf(equation: Equation, quantities: Quantity[], rows: number[]): Equation[] {
  const members = membersOf(equation);
  const failing = rows.filter((row) => failsAt(equation, row));
  const unused = quantities.filter((each) => !members.includes(each) && failing.some((row) => valueAt(each, row)));
  const mayDivide = equation.factors.length > 0 && equation.divisor === undefined;
  const divisors = mayDivide ? unused.filter(({ isListSum }) => !isListSum) : [];
  const rare = termsOf(unused.filter((each) => countOf(rows, (row) => valueAt(each, row)) <= 2 * failing.length));
  const pairs = rare.flatMap((first, index) =>
    rare.slice(index + 1).flatMap((second) => (first.quantity === second.quantity ? [] : [[first, second]])),
  );
  return [
    ...termsOf(unused).map((term) => withTerms(equation, term)),
    ...divisors.map((divisor) => ({ ...equation, divisor })),
    ...pairs.map((pair) => withTerms(equation, ...pair)),
  ];
}

/** Among thousands of rows, some part will mend one or two by chance. */
const minGain = (rows: number[]): number => Math.ceil(rows.length / 1_000);

/** Adds optional terms and a divisor, for as long as each mends rows. */
export function extend(equation: Equation, quantities: Quantity[], rows: number[]): Equation {
  const failing = rows.filter((row) => failsAt(equation, row));
  const mending = extensionsOf(equation, quantities, rows).filter((each) => failing.some((row) => holdsAt(each, row)));
  const best = bestOf(mending, (each) => -failuresOf(each, rows) - each.terms.length / 10);
  const isBetter = best && failing.length - failuresOf(best, rows) >= minGain(rows);
  return isBetter ? extend(best, quantities, rows) : equation;
}

/** Guards each term whose absence means "unknown", where for others it means zero. */
export function guard(equation: Equation, rows: number[]): Equation {
  const guards = equation.terms.flatMap(({ quantity }) => {
    const without = rows.filter((row) => Number.isNaN(valueAt(quantity, row)));
    const isUsuallyGiven = without.length >= 3 && without.length < rows.length / 2;
    return isUsuallyGiven && failuresOf(equation, without) > 0.4 * without.length ? [quantity] : [];
  });
  return { ...equation, guards };
}

const TOLERANCES = [0, HALF_A_CENT, 0.01, 0.02, 0.05];
/** Fewer near misses than this are taken for misread digits. */
const ROUNDING_SHARE = 0.02;

/** The least tolerance that allows for the rounding which the rows show. */
export function loosen(equation: Equation, rows: number[]): Equation {
  const options = TOLERANCES.filter((each) => each >= equation.tolerance).map((tolerance) => ({
    ...equation,
    tolerance,
  }));
  const failures = options.map((option) => failuresOf(option, rows));
  const fewest = Math.min(...failures);
  return options[failures.findIndex((count) => count - fewest <= ROUNDING_SHARE * rows.length)] ?? equation;
}
