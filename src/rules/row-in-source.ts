import type { ItemsPath, PathTo } from "../contract/paths.ts";
import type { Rule, Scope } from "../contract/rule.ts";
import { RowFinder } from "../grounding/find/find-row.ts";
import { isNumeric, toDecimal } from "../values/compare.ts";
import { isAbsent } from "../values/json.ts";
import { parsePath, pointerOf } from "../values/path.ts";
import { createRule } from "./create-rule.ts";
import { cite, excerptOf, failureOf, type GroundingOptions, placesOf } from "./grounding-rule.ts";
import { operand } from "./operand.ts";

export interface RowOptions<S extends Scope> extends GroundingOptions<S> {
  /** The item's fields, in their usual order, each with what may head its column. With no headings, it may stand in any. */
  columns: { [Path in PathTo<S>]?: readonly string[] };
  /** Escalate if the table has a row that no item gives. */
  everyRow?: boolean;
}

/** The values of each line item stand in one row of the source, each in its column. */
export function rowInSource<S extends Scope>(id: string, items: ItemsPath<S>, options: RowOptions<S>): Rule {
  const list = parsePath(items);
  const columns = Object.entries(options.columns ?? {}) as [string, readonly string[]][];
  const fields = columns.map(([path]) => parsePath(path));
  const names = columns.map(([, headings]) => headings);
  const quote = operand(options.within);
  const mistakes = [
    columns.length === 0 && "`columns` must name the item's fields.",
    ...columns.map(([path]) => !path.startsWith(`${items}.`) && `"${path}" is not a field of "${items}".`),
    ...columns.map(([path, headings]) => !Array.isArray(headings) && `the headings of "${path}" must be a list.`),
  ];
  const kind = { kind: "rowInSource", level: "L5" as const, reads: [list, ...fields, ...quote.paths], mistakes };

  return createRule(id, options, kind, (run, applies) => {
    const finder = new RowFinder(run.document, names);
    for (const { value: item, at } of run.select(list)) {
      const given = fields.flatMap((path, column) => {
        const value = run.read(path, at);
        if (isAbsent(value)) return [];
        const isNumber = isNumeric(value);
        return { path, column, isNumber, text: String(isNumber ? toDecimal(value).toString() : value) };
      });
      if (given.length === 0 || !applies(at)) continue;
      const result = finder.find(given, placesOf(quote, run, at));
      if (Array.isArray(result)) {
        for (const [index, span] of result.entries()) cite(run, pointerOf(given[index]?.path ?? list, at), span);
        continue;
      }
      const field = given.find(({ column }) => column === result.column)?.path;
      const actual = field ? run.read(field, at) : item;
      run.fail({ ...failureOf(run, result), path: pointerOf(field ?? list, at), actual });
    }
    // An item that was not found would make its own row look left out.
    const omitted = options.everyRow && run.failures.length === 0 ? finder.untaken() : [];
    for (const row of omitted) {
      const message = "The source has a row that the output lacks.";
      run.fail({
        code: "OMITTED",
        path: pointerOf(list, undefined),
        message,
        expected: excerptOf(run, row),
        isDoubt: true,
      });
    }
  });
}
