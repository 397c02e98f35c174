import type { RowNames } from "../../../grounding/find/find-cell.ts";
import { findCell } from "../../../grounding/find/find-cell.ts";
import { MAGNITUDES } from "../../../grounding/vocabulary/magnitudes.ts";
import { isNumeric, toDecimal } from "../../../values/compare.ts";
import { getKey } from "../../../values/json.ts";
import { defineKind } from "../../kind.ts";
import { readOne } from "../../operands/operand.ts";
import * as option from "../../options/index.ts";
import { EVIDENCE_MESSAGES, eachInSource } from "../../shared/evidence.ts";

const UNSCALED = ["none", "units", "ones"];

function powerOfTen(scale: unknown): number | undefined {
  if (scale === undefined) return undefined;
  const text = String(scale);
  if (UNSCALED.includes(text)) return 0;
  const power = isNumeric(scale) ? Math.log10(Number(text)) : MAGNITUDES.get(text);
  if (!Number.isInteger(power)) throw new RangeError("The scale is not a power of ten.");
  return power;
}

function namesOfRow(rowNames: Record<string, RowNames> | undefined, name: string): RowNames {
  const snakeCase = name.toLowerCase().replaceAll(" ", "_");
  return (getKey(rowNames, snakeCase) ?? getKey(rowNames, name) ?? [name]) as RowNames;
}

/**
 * The figure stands in the right row and column of a table, at the scale that the table states.
 * @example rule.inTable("figure-in-table", "figures[].value", { row: "metric", column: "figures[].year" })
 */
export const inTable = defineKind({
  description: "{field} is in a table, in row {row} and column {column}",
  level: "L5",
  options: {
    field: option.path("numberPath"),
    /** The field that names the row. */
    row: option.operand("textPath"),
    /** What tables call each value of that field, best first. A value that is not listed is its own label. */
    rowNames: option.optional({
      ...option.plain<Record<string, RowNames>>(),
      words: (names) => Object.keys(names).join(", "),
    }),
    /** The field that names the column, such as a year. */
    column: option.operand("namePath"),
    /** The field that gives the scale: "thousands", "millions", "none", or a factor. */
    scale: option.optional(option.operand("namePath")),
  },
  positional: ["field"],
  messages: EVIDENCE_MESSAGES,
  createCheck: ({ field, row, rowNames, column, scale }, say) =>
    eachInSource({ fields: field }, say, (value, { run, at }) =>
      findCell(run.document, {
        row: namesOfRow(rowNames, String(readOne(row, run, at))),
        column: String(readOne(column, run, at)),
        value: toDecimal(value),
        scale: powerOfTen(readOne(scale, run, at)),
      }),
    ),
});
