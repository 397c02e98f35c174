import { identityOf, sameValue } from "../../values/compare.ts";
import { isAbsent } from "../../values/json.ts";
import { type Candidate, idOf } from "./candidate.ts";
import { countOf, distinctCount, NEARLY_ALWAYS, shareOf } from "./shares.ts";
import { type Column, choicesIn, columnsOf, type Table } from "./tables.ts";

const MIN_ROWS = 15;

interface Effect {
  kind: string;
  name: string;
  args: unknown[];
  /** Undefined if the value says nothing either way. */
  holds(value: unknown): boolean | undefined;
}

function effectsOn({ path, type }: Column): Effect[] {
  const isZero = (value: unknown): boolean | undefined => (isAbsent(value) ? undefined : sameValue(value, 0));
  return [
    { kind: "required", name: "is given for", args: [path], holds: (value) => !isAbsent(value) },
    { kind: "forbidden", name: "is empty for", args: [path], holds: isAbsent },
    ...(type === "number" ? [{ kind: "compare", name: "is zero for", args: [path, "=", 0], holds: isZero }] : []),
  ];
}

/** The choices under which the effect nearly always holds, if under the others it does not. */
function causesOf(effect: Effect, affected: Column, rowsByChoice: Map<unknown, number[]>): unknown[] {
  const truthsIn = (rows: number[]): boolean[] =>
    rows.map((row) => effect.holds(affected.values[row])).filter((truth) => truth !== undefined);
  const groups = [...rowsByChoice].map(([choice, rows]) => ({ choice, truths: truthsIn(rows) }));
  const causes = groups.filter(({ truths }) => truths.length >= MIN_ROWS && shareOf(truths, Boolean) >= NEARLY_ALWAYS);
  const elsewhere = groups.filter((group) => !causes.includes(group)).flatMap(({ truths }) => truths);
  return elsewhere.length >= MIN_ROWS && shareOf(elsewhere, Boolean) <= 0.6 ? causes.map(({ choice }) => choice) : [];
}

export function conditionsIn(table: Table): Candidate[] {
  return choicesIn(table).flatMap(({ cause, rowsByChoice }) => {
    return table.columns
      .filter((affected) => affected !== cause)
      .flatMap((affected) =>
        effectsOn(affected).flatMap((effect): Candidate[] => {
          const choices = causesOf(effect, affected, rowsByChoice);
          if (choices.length === 0) return [];
          const { kind, name, args } = effect;
          const where = [{ path: cause.path, choices }];
          const id = idOf(
            affected.path,
            name,
            choices.length === 1 && cause.type === "text" ? String(choices) : cause.path,
          );
          return [{ kind, id, args, where, standing: "habit", subject: cause.path }];
        }),
      );
  });
}

/** An id that seldom repeats within a list, or any value that would often have repeated by chance. */
function isUnique(column: Column, { owners }: Table): boolean {
  if (column.values.some(isAbsent)) return false;
  const identities = column.values.map(identityOf);
  const lists = [...Map.groupBy(identities, (_, row) => owners[row]).values()].filter(({ length }) => length > 1);
  const repeating = countOf(lists, (list) => distinctCount(list) < list.length);
  if (lists.length < MIN_ROWS || repeating > (1 - NEARLY_ALWAYS) * lists.length) return false;
  const groups = [...Map.groupBy(identities, String).values()];
  const pairsAmong = (sets: unknown[][]): number =>
    sets.reduce((sum, { length }) => sum + length * (length - 1), 0) / 2;
  const byChance = (pairsAmong(lists) * pairsAmong(groups)) / pairsAmong([identities]);
  return column.type === "id" || byChance >= 10 + 3 * repeating;
}

export function uniquenessIn(table: Table): Candidate[] {
  return columnsOf(table, "id", "text", "date")
    .filter((column) => isUnique(column, table))
    .map(({ path }) => ({
      kind: "unique",
      id: idOf(path, "is unique"),
      args: [path],
      standing: "habit",
      subject: path,
    }));
}
