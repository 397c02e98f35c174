import { type Candidate, idOf } from "./candidate.ts";
import { bestOf, distinctCount, shareOf } from "./shares.ts";
import { type Column, columnsOf, presentIn, type Table } from "./tables.ts";

// What the logs happened to hold. Tomorrow's outputs may rightly differ, so these only run in shadow.

const MAX_CHOICES = 8;
const OUTPUTS_PER_CHOICE = 10;
/** Rarer values are more likely mistakes than the edge of what is usual. */
const RARE = 0.01;

const numbersIn = (column: Column): number[] => presentIn(column).map((value) => Number(String(value)));

function usualNames(column: Column): Candidate[] {
  const values = presentIn(column);
  const groups = [...Map.groupBy(values, String)].filter(([, { length }]) => length >= RARE * values.length);
  const isFew = groups.length > 0 && groups.length <= MAX_CHOICES && distinctCount(values) <= 3 * MAX_CHOICES;
  if (column.shape.choices || !isFew || values.length < OUTPUTS_PER_CHOICE * groups.length) return [];
  const { path } = column;
  const names = groups.map(([name]) => name).sort();
  return [{ kind: "oneOf", id: idOf(path, "is usual"), args: [path, names], standing: "guess", subject: path }];
}

/** For the outputs' largest amount only. The others are mostly its parts. */
function usualRange(table: Table): Candidate[] {
  const sizeOf = (column: Column): number => numbersIn(column).reduce((sum, number) => sum + Math.abs(number), 0);
  const largest = bestOf(columnsOf(table, "number").toReversed(), sizeOf);
  if (!largest || table.path !== "") return [];
  const { path } = largest;
  const sorted = numbersIn(largest).sort((a, b) => a - b);
  const high = sorted[Math.ceil((1 - RARE) * (sorted.length - 1))] ?? 0;
  const min = shareOf(sorted, (number) => number < 0) < RARE ? 0 : undefined;
  const options = { min, max: 10 ** Math.ceil(Math.log10(Math.max(1, high))) };
  return [{ kind: "range", id: idOf(path, "is usual"), args: [path], options, standing: "guess", subject: path }];
}

export function guessesIn(table: Table, grounded: Set<string>): Candidate[] {
  // What stands in the source is the document's word, and no choice of the model's.
  const chosen = columnsOf(table, "text", "currency").filter(
    ({ path, type }) => type !== "text" || !grounded.has(path),
  );
  return [...usualRange(table), ...chosen.flatMap(usualNames)];
}
