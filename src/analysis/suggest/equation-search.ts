import type { Equation, Quantity, Term } from "./equation.ts";
import { EPSILON, HALF_A_CENT, holdsAt, termsOf, valueAt } from "./equation.ts";
import { countOf, distinctCount, sampleOf } from "./shares.ts";

// Finds the cores of equations on a few rows. A core need only hold in some: optional terms are added later.

const PROBE_ROWS = 24;
const MIN_HITS = 4;
const MAX_COMBINATIONS = 150_000;
const CORES_PER_RESULT = 12;

/** The most terms for which all signed combinations of this many quantities can be tried. */
function maxTermsAmong(count: number): number {
  let combinations = 1;
  for (let size = 1; size <= count; size++) {
    combinations *= (2 * (count - size + 1)) / size;
    if (combinations > MAX_COMBINATIONS) return size - 1;
  }
  return count;
}

function sumsFor(result: Quantity, others: Quantity[], rows: number[]): Equation[] {
  const maxTerms = maxTermsAmong(others.length);
  const probed = others.map((quantity) => rows.map((row) => valueAt(quantity, row) || 0));
  const sums: Equation[] = [];

  function grow(terms: Term[], gaps: number[], from: number): void {
    if (countOf(gaps, (gap) => Math.abs(gap) < EPSILON) >= MIN_HITS) {
      sums.push({ result, factors: [], terms, guards: [], tolerance: 0 });
      return;
    }
    if (terms.length === maxTerms) return;
    for (let index = from; index < others.length; index++) {
      const values = probed[index] ?? [];
      for (const term of termsOf(others.slice(index, index + 1))) {
        const left = gaps.map((gap, row) => gap - term.sign * (values[row] ?? 0));
        grow([...terms, term], left, index + 1);
      }
    }
  }
  const results = rows.map((row) => valueAt(result, row));
  grow([], results, 0);
  return sums;
}

function productsFor(result: Quantity, others: Quantity[], rows: number[]): Equation[] {
  // A factor that is nearly always 0 or 1 shows nothing.
  const multiplies = (factor: Quantity): boolean => rows.some((row) => ![0, 1].includes(valueAt(factor, row) || 0));
  const scalars = others.filter((each) => !each.isListSum && multiplies(each));
  const pairs = scalars.flatMap((first, index) => scalars.slice(index + 1).map((second) => [first, second]));
  const addends = [[], ...termsOf(others).map((term) => [term])];
  return pairs.flatMap((factors) =>
    [undefined, 100 as const]
      .flatMap((divisor) =>
        addends.map((terms) => ({ result, factors, divisor, terms, guards: [], tolerance: HALF_A_CENT })),
      )
      .filter((product) => {
        const isShown = (row: number): boolean => holdsAt(product, row) && factors.every((each) => valueAt(each, row));
        return countOf(rows, isShown) >= MIN_HITS;
      }),
  );
}

/** The likeliest sums and products that give this result. */
export function coresFor(result: Quantity, quantities: Quantity[], rows: number[]): Equation[] {
  const telling = rows.filter((row) => valueAt(result, row));
  if (distinctCount(telling.map((row) => valueAt(result, row))) < MIN_HITS) return [];
  const probes = sampleOf(telling, PROBE_ROWS);
  const others = quantities.filter((each) => each !== result && probes.some((row) => valueAt(each, row)));
  const promise = (core: Equation): number => countOf(probes, (row) => holdsAt(core, row)) - 4 * core.terms.length;
  return [sumsFor(result, others, probes), productsFor(result, others, probes)].flatMap((cores) =>
    cores
      .map((core) => ({ core, score: promise(core) }))
      .sort((a, b) => b.score - a.score)
      .slice(0, CORES_PER_RESULT)
      .map(({ core }) => core),
  );
}
