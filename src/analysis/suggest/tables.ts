import type { Shape } from "../../schema/shape.ts";
import { getKey, isAbsent } from "../../values/json.ts";
import { isNamedLikeId } from "./meaning.ts";

export type ColumnType = "number" | "date" | "currency" | "id" | "text" | "flag";

/** One field, with its value in each row. */
export interface Column {
  /** As a rule writes it. */
  path: string;
  type: ColumnType;
  shape: Shape;
  values: unknown[];
}

/** The outputs, or the items of one of their lists, as rows. */
export interface Table {
  /** "" for the outputs themselves, or else such as "lines[]". */
  path: string;
  columns: Column[];
  /** For each row, the index of the row of the outer table that it belongs to. */
  owners: number[];
  inner: Table[];
}

const MAX_DEPTH = 8;
/** Other keys would be read as something else in a path. */
export const isAddressable = (key: string): boolean => /^[\p{L}_][^.[\]]*$/u.test(key);

function typeOf(shape: Shape, path: string): ColumnType | undefined {
  const format = shape.keyword("format");
  if (shape.admits("object") || shape.admits("array")) return undefined;
  if (format === "date" || format === "date-time") return "date";
  if (format === "currency") return "currency";
  if (shape.admits("boolean")) return "flag";
  const isText = shape.admits("string") && !shape.isDecimal;
  if (isText === shape.isNumeric) return undefined;
  if (format === "identifier" || isNamedLikeId(path)) return "id";
  return isText ? "text" : "number";
}

function pathTo(parent: string, key: string): string {
  if (parent) return `${parent}.${key}`;
  return key === "context" || key === "refs" ? `$.${key}` : key;
}

function fill(table: Table, path: string, shape: Shape, values: unknown[], depth: number): void {
  if (depth > MAX_DEPTH || values.every(isAbsent)) return;
  const type = typeOf(shape, path);
  if (type && path) table.columns.push({ path, type, shape, values });
  if (shape.admits("array")) {
    const lists = values.map((value): unknown[] => (Array.isArray(value) ? value : []));
    const owners = lists.flatMap((list, row) => list.map(() => row));
    const inner: Table = { path: `${path}[]`, columns: [], owners, inner: [] };
    table.inner.push(inner);
    fill(inner, inner.path, shape.child(0), lists.flat(), depth + 1);
    return;
  }
  for (const key of shape.declaredKeys.filter(isAddressable)) {
    const children = values.map((value) => getKey(value, key));
    fill(table, pathTo(path, key), shape.child(key), children, depth + 1);
  }
}

export function tableOf(values: unknown[], shape: Shape): Table {
  const table: Table = { path: "", columns: [], owners: values.map((_, row) => row), inner: [] };
  fill(table, "", shape, values, 0);
  return table;
}

export const withInner = (table: Table): Table[] => [table, ...table.inner.flatMap(withInner)];

export const columnsOf = ({ columns }: Table, ...types: ColumnType[]): Column[] =>
  columns.filter(({ type }) => types.includes(type));

export const presentIn = ({ values }: Column): unknown[] => values.filter((value) => !isAbsent(value));

const MAX_CHOICES = 12;

/** The columns that hold one of a few names, with the rows that hold each. */
export function choicesIn(table: Table): { cause: Column; rowsByChoice: Map<unknown, number[]> }[] {
  return columnsOf(table, "text", "flag").flatMap((cause) => {
    const rows = [...cause.values.keys()].filter((row) => !isAbsent(cause.values[row]));
    const rowsByChoice = Map.groupBy(rows, (row) => cause.values[row]);
    return rowsByChoice.size <= MAX_CHOICES ? [{ cause, rowsByChoice }] : [];
  });
}
