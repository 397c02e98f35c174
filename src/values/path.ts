import { getKey } from "./json.ts";
import { type Step, toPointer } from "./pointer.ts";

export type PathRoot = "value" | "context" | "refs" | "params";

/** A key, or "each item" of the list that the path names up to here. */
export type PathStep = string | { list: string };

/** A parsed path such as `lines[].amount`, `context.actor` or `refs.order.total`. */
export interface Path {
  text: string;
  root: PathRoot;
  steps: PathStep[];
  /** The name of each list that the path runs through, outermost first. */
  lists: string[];
}

/** Which item of each enclosing list is meant. It lines up paths that run through the same list. */
export type Position = { list: string; index: number; outer: Position } | undefined;

export interface Field {
  value: unknown;
  at: Position;
}

const ROOTS = new Map<unknown, PathRoot>([
  ["context", "context"],
  ["refs", "refs"],
  ["$params", "params"],
]);

export function parsePath(text: string): Path {
  const tokens = text.match(/\[\]|[^.[\]]+/g) ?? [];
  const [first] = tokens;
  const root = (tokens.length > 1 && ROOTS.get(first)) || "value";
  // `$.` reaches an output's own field named context or refs.
  const isRooted = root !== "value" || first === "$";
  const path: Path = { text, root, steps: [], lists: [] };
  let prefix: string = root;
  for (const token of isRooted ? tokens.slice(1) : tokens) {
    prefix += `.${token}`;
    if (token === "[]") {
      path.steps.push({ list: prefix });
      path.lists.push(prefix);
    } else {
      path.steps.push(token);
    }
  }
  return path;
}

/** The index that stands in for the items of a list that has none. */
export const NO_ITEM = -1;

export function indexIn(at: Position, list: string): number | undefined {
  for (let position = at; position; position = position.outer) {
    if (position.list === list) return position.index;
  }
  return undefined;
}

/** Whether `at` has a position in each of the path's lists, so that it names one field. */
export function isSingle({ lists }: Path, at: Position): boolean {
  for (const list of lists) {
    if (indexIn(at, list) === undefined) return false;
  }
  return true;
}

export function namesNoItem({ lists }: Path, at: Position): boolean {
  return lists.some((list) => indexIn(at, list) === NO_ITEM);
}

/** The value of a path that is single at this position. */
export function readField({ steps }: Path, root: unknown, at: Position): unknown {
  let value = root;
  for (const step of steps) {
    const key = typeof step === "string" ? step : indexIn(at, step.list);
    value = getKey(value, key ?? NO_ITEM);
  }
  return value;
}

/** The fields that a path names. Lists that `at` has a position in give only that item. */
export function selectFields(path: Path, root: unknown, at?: Position): Field[] {
  if (path.lists.length === 0) return [{ value: readField(path, root, at), at }];
  const fields: Field[] = [];
  collect(path.steps, 0, root, at, fields);
  return fields;
}

function collect(steps: PathStep[], from: number, start: unknown, at: Position, fields: Field[]): void {
  let value = start;
  for (let depth = from; depth < steps.length; depth++) {
    const step = steps[depth] as PathStep;
    if (typeof step === "string") {
      value = getKey(value, step);
      continue;
    }
    if (!Array.isArray(value)) return;
    const chosenIndex = indexIn(at, step.list);
    if (chosenIndex === undefined) {
      for (let index = 0; index < value.length; index++) {
        collect(steps, depth + 1, value[index], { list: step.list, index, outer: at }, fields);
      }
      return;
    }
    value = value[chosenIndex];
  }
  fields.push({ value, at });
}

export function deepestFirst(paths: Path[]): Path[] {
  return paths.toSorted((a, b) => b.lists.length - a.lists.length);
}

/** The path of the innermost list that this path runs through. */
export function innermostList(path: Path): Path {
  const end = path.steps.findLastIndex((step) => typeof step !== "string");
  if (end === -1) return path;
  return {
    text: path.text.slice(0, path.text.lastIndexOf("[]")),
    root: path.root,
    steps: path.steps.slice(0, end),
    lists: path.lists.slice(0, -1),
  };
}

/** The steps to the field, or to the first list in which `at` has no position. */
export function stepsOf(path: Path, at: Position): Step[] {
  const steps: Step[] = [];
  for (const step of path.steps) {
    const resolved = typeof step === "string" ? step : indexIn(at, step.list);
    if (resolved === undefined || resolved === NO_ITEM) break;
    steps.push(resolved);
  }
  return steps;
}

/** Where the field is in the output. A field of the context or a reference is nowhere in it: "". */
export function pointerOf(path: Path, at?: Position): string {
  return path.root === "value" ? toPointer(stepsOf(path, at)) : "";
}

/** Whether the steps lead to the path's field, into it, or to something that holds it. */
export function overlaps(path: Path, steps: readonly (Step | PathStep)[]): boolean {
  return path.steps.every((step, depth) => depth >= steps.length || typeof step !== "string" || step === steps[depth]);
}
