import type { NumberPath, PathTo, TextPath } from "../contract/paths.ts";
import type { Rule, Scope } from "../contract/rule.ts";
import { findCell, type RowNames } from "../grounding/find/find-cell.ts";
import { MAGNITUDES } from "../grounding/vocabulary/magnitudes.ts";
import { isNumeric, toDecimal } from "../values/compare.ts";
import { getKey } from "../values/json.ts";
import type { RuleOptions } from "./create-rule.ts";
import { groundingRule } from "./grounding-rule.ts";
import { operand, pathsOf, readOne } from "./operand.ts";

export interface TableOptions<S extends Scope> extends RuleOptions<S> {
  /** The field that names the row. */
  row: TextPath<S>;
  /** What tables call each value of that field, best first. A value that is not listed is its own label. */
  rowNames?: Record<string, RowNames>;
  /** The field that names the column, such as a year. */
  column: PathTo<S, string | number>;
  /** The field that gives the scale: "thousands", "millions", "none", or a factor. */
  scale?: PathTo<S, string | number>;
}

function powerOf(scale: unknown): number | undefined {
  if (scale === undefined) return undefined;
  const power = isNumeric(scale)
    ? Math.log10(Number(String(scale)))
    : ["none", "units", "ones"].includes(String(scale))
      ? 0
      : MAGNITUDES.get(String(scale));
  if (!Number.isInteger(power)) throw new RangeError("The scale is not a power of ten.");
  return power;
}

/** The figure stands in the right row and column of a table, at the scale that the table states. */
export function inTable<S extends Scope>(id: string, path: NumberPath<S>, options: TableOptions<S>): Rule {
  const [row, column, scale] = [operand(options.row), operand(options.column), operand(options.scale)];
  return groundingRule(id, path, options, { kind: "inTable", reads: pathsOf(row, column, scale) }, (value, run, at) => {
    const name = String(readOne(row, run, at));
    return findCell(run.document, {
      row: (getKey(options.rowNames, name.toLowerCase().replaceAll(" ", "_")) ??
        getKey(options.rowNames, name) ?? [name]) as RowNames,
      column: String(readOne(column, run, at)),
      value: toDecimal(value),
      scale: powerOf(readOne(scale, run, at)),
    });
  });
}
