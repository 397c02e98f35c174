import type { Mistakes } from "../../../contract/contract.ts";
import type { RuleRun } from "../../../engine/checks/rule-run.ts";
import { RowFinder } from "../../../grounding/find/find-row.ts";
import { isNumeric, toDecimal } from "../../../values/compare.ts";
import { isAbsent } from "../../../values/json.ts";
import type { Path, Position } from "../../../values/path.ts";
import { parsePath, pointerOf } from "../../../values/path.ts";
import { defineKind } from "../../kind.ts";
import * as option from "../../options/index.ts";
import type { Option } from "../../options/option.ts";
import { cite, EVIDENCE_MESSAGES, excerptOf, objectionFailure, placesOf, WITHIN } from "../../shared/evidence.ts";

interface Column {
  path: Path;
  headings: readonly string[];
}

const COLUMNS: Option<"columns", Column[], false> = {
  isOptional: false,
  ifMissing: "`columns` must name the item's fields.",
  parse: (given) => Object.entries(given as object).map(([path, headings]) => ({ path: parsePath(path), headings })),
  paths: (columns) => columns.map(({ path }) => path),
  words: (columns) => columns.map(({ path }) => path.text).join(", "),
};

function columnMistakes({ path, headings }: Column, items: Path): Mistakes {
  return [
    !path.text.startsWith(`${items.text}.`) && `"${path.text}" is not a field of "${items.text}".`,
    !Array.isArray(headings) && `the headings of "${path.text}" must be a list.`,
  ];
}

/** The values that one item gives, as the row finder takes them. */
function cellsOf(
  columns: Column[],
  run: RuleRun,
  at: Position,
): { path: Path; column: number; isNumber: boolean; text: string }[] {
  return columns.flatMap(({ path }, column) => {
    const value = run.read(path, at);
    if (isAbsent(value)) return [];
    const isNumber = isNumeric(value);
    return { path, column, isNumber, text: isNumber ? toDecimal(value).toString() : String(value) };
  });
}

/**
 * The values of each line item stand in one row of the source, each in its column.
 * @example rule.rowInSource("line-in-source", "lines[]", { columns: { "lines[].quantity": QUANTITY_COLUMN } })
 */
export const rowInSource = defineKind({
  description: "each of {items} is one row of the source",
  level: "L5",
  options: {
    items: option.path("itemsPath"),
    ...WITHIN,
    /** The item's fields, in their usual order, each with what may head its column. With no headings, it may stand in any. */
    columns: COLUMNS,
    /** Escalate if the table has a row that no item gives. */
    everyRow: option.flag,
  },
  positional: ["items"],
  messages: { ...EVIDENCE_MESSAGES, omitted: { code: "OMITTED", text: "The source has a row that the output lacks." } },
  mistakes: ({ items, columns }) => [
    columns.length === 0 && COLUMNS.ifMissing,
    ...columns.flatMap((column) => columnMistakes(column, items)),
  ],
  createCheck({ items, within: quote, columns, everyRow }, say) {
    const headings = columns.map((column) => column.headings);
    return (run, applies) => {
      const finder = new RowFinder(run.document, headings);
      for (const { value: item, at } of run.select(items)) {
        const cells = cellsOf(columns, run, at);
        if (cells.length === 0 || !applies(at)) continue;
        const result = finder.find(cells, placesOf(quote, run, at));
        if (Array.isArray(result)) {
          for (const [index, span] of result.entries()) cite(run, pointerOf(cells[index]?.path ?? items, at), span);
          continue;
        }
        const field = cells.find(({ column }) => column === result.column)?.path;
        const actual = field ? run.read(field, at) : item;
        run.fail({ ...objectionFailure(run, result, say), path: pointerOf(field ?? items, at), actual });
      }
      // An item that was not found would make its own row look left out.
      if (!everyRow || run.failures.length > 0) return;
      for (const row of finder.untaken()) {
        run.fail({ ...say("omitted"), path: pointerOf(items), expected: excerptOf(run, row), isDoubt: true });
      }
    };
  },
});
