import { type Equation, membersOf, type Quantity, valueAt } from "./equation.ts";
import { countOf } from "./shares.ts";

/** A sum as the coefficient of each quantity. */
type Coefficients = Map<Quantity, number>;

/** What Gaussian elimination leaves of a sum. It is empty if the sum follows from those in the basis. */
function reduced(sum: Coefficients, basis: Coefficients[]): Coefficients {
  const left = new Map(sum);
  for (const known of basis) {
    const [pivot, weight] = [...known][0] as [Quantity, number];
    const factor = (left.get(pivot) ?? 0) / weight;
    for (const [quantity, coefficient] of known) left.set(quantity, (left.get(quantity) ?? 0) - factor * coefficient);
  }
  return new Map([...left].filter(([, coefficient]) => Math.abs(coefficient) > 1e-9));
}

/**
 * Keeps each equation that says something which the earlier ones do not. Rare terms are disregarded, or a sum that
 * lacks one would count as new.
 */
export function withoutImplied(equations: Equation[], rows: number[]): Equation[] {
  const isUsualIn = (some: number[], quantity: Quantity): boolean =>
    2 * countOf(some, (row) => valueAt(quantity, row)) >= some.length;
  const isUsualSum = ({ result, factors }: Equation): boolean => factors.length === 0 && isUsualIn(rows, result);
  const kept: Equation[] = [];
  const basis: Coefficients[] = [];

  function isNewSum(sum: Equation): boolean {
    const signed = [{ quantity: sum.result, sign: -1 }, ...sum.terms].filter((term) => isUsualIn(rows, term.quantity));
    const isWithin = (product: Equation): boolean => signed.every((term) => membersOf(product).includes(term.quantity));
    // Where the quantity is mostly 1, an amount mostly equals its price.
    if (kept.some((each) => each.factors.length > 0 && isWithin(each))) return false;
    const news = reduced(new Map(signed.map(({ quantity, sign }) => [quantity, sign])), basis);
    if (news.size > 0) basis.push(news);
    return news.size > 0;
  }

  function hasNewMember(equation: Equation): boolean {
    const telling = rows.filter((row) => valueAt(equation.result, row));
    const mentioned = new Set(kept.flatMap(membersOf));
    return membersOf(equation).some((member) => !mentioned.has(member) && isUsualIn(telling, member));
  }

  const isRare = ({ result }: Equation): number => (isUsualIn(rows, result) ? 0 : 1);
  for (const equation of equations.toSorted((a, b) => isRare(a) - isRare(b))) {
    if (isUsualSum(equation) ? isNewSum(equation) : hasNewMember(equation)) kept.push(equation);
  }
  return kept;
}
