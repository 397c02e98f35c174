import { distinctBy } from "../../values/collections.ts";
import { type Candidate, idOf, type Standing } from "./candidate.ts";
import { type Equation, extend, loosen, membersOf, type Quantity, quantitiesOf } from "./equation.ts";
import { equationsIn } from "./rank-equations.ts";
import { choicesIn, type Table, withInner } from "./tables.ts";

const MAX_QUANTITIES = 40;
const ROUNDED_IN_STEPS = 0.02;
/** Each choice that is tried costs a search. */
const MAX_CHOICES_TRIED = 6;
const MIN_ROWS_OF_CHOICE = 30;

const rowsOf = ({ owners }: Table): number[] => [...owners.keys()];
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
    },
    where: guards.map(({ path }) => ({ path })),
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

/** An amount that no equation explains may follow one only under some choice, such as an approval. */
function conditionalIn(table: Table, quantities: Quantity[], explained: Equation[]): Candidate[] {
  const members = new Set(explained.flatMap(membersOf));
  const choices = choicesIn(table)
    .flatMap(({ cause, rowsByChoice }) => [...rowsByChoice].map(([choice, rows]) => ({ cause, choice, rows })))
    .filter(({ rows }) => rows.length >= MIN_ROWS_OF_CHOICE && rows.length < table.owners.length)
    .sort((a, b) => b.rows.length - a.rows.length);
  return choices.slice(0, MAX_CHOICES_TRIED).flatMap(({ cause, choice, rows }) => {
    const unexplained = quantities.filter((each) => !members.has(each));
    // The best for each result. `distinctBy` keeps the last.
    const found = distinctBy(equationsIn(rows, quantities, unexplained).toReversed(), ({ result }) => result.path);
    for (const member of found.flatMap(membersOf)) members.add(member);
    return found.map((equation) => {
      const candidate = candidateOf(equation, "habit", table.path);
      const where = [{ path: cause.path, choices: [choice] }, ...(candidate.where ?? [])];
      return { ...candidate, where, complete: undefined };
    });
  });
}

/** The sums and products that nearly always hold. */
export function arithmeticIn(root: Table): Candidate[] {
  const searched = withInner(root).map((table) => {
    const quantities = quantitiesOf(table).slice(0, MAX_QUANTITIES);
    return { table, quantities, equations: equationsIn(rowsOf(table), quantities, quantities) };
  });
  const sums = searched.flatMap(({ equations }) => equations.filter(({ factors }) => factors.length === 0));
  const summed = new Set(sums.flatMap(membersOf).map(({ path }) => path));

  function propose(equation: Equation, table: Table): Candidate {
    const { result, factors, terms } = equation;
    const isCopy = factors.length === 0 && terms.length === 1 && !terms[0]?.quantity.isListSum;
    // A result that is really wrong would break its sum too, so its product can afford others' ways of rounding.
    const isWitnessed = factors.length > 0 && summed.has(result.path);
    const tolerance = Math.max(equation.tolerance, isWitnessed ? ROUNDED_IN_STEPS : 0);
    return candidateOf({ ...equation, tolerance }, isCopy || isWitnessed ? "habit" : "law", table.path);
  }
  return searched.flatMap(({ table, quantities, equations }) => [
    ...equations.map((equation) => propose(equation, table)),
    ...conditionalIn(table, quantities, equations),
  ]);
}
