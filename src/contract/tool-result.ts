import * as z from "zod";
import { isNumeric } from "../values/compare.ts";
import { checkOptions } from "../values/options.ts";
import type { RecordSource } from "./record-source.ts";
import type { Reference } from "./reference.ts";

export interface ToolResultOptions<IdPath> {
  /** The result must be about the id at this path. Without it, the tool's latest result is taken. */
  id?: IdPath;
  /** Where that id stands in the result, or else in the arguments of its call. The default is "id". */
  key?: string;
  /** There need be no such result. Rules that read it are then skipped. */
  optional?: boolean;
}

/** The id under which a tool's latest result is found. */
export const LATEST = "";

/**
 * A reference to what a tool answered earlier in the conversation. If that is a list, each item is a record.
 * @example references: { quote: toolResult("get_quote", z.object({ total: money() }), { id: "quoteId", key: "quote_id" }) }
 */
export function toolResult<Schema extends z.ZodType, const IdPath extends string = never>(
  tool: string,
  schema: Schema,
  options: ToolResultOptions<IdPath> = {},
): Reference<z.output<Schema>, NoInfer<IdPath>> {
  checkOptions(`The result of "${tool}"`, options, ["id", "key", "optional"]);
  const { id, key = "id", optional } = options;
  const asId = (value: unknown): string | undefined =>
    (typeof value === "string" && value !== LATEST) || isNumeric(value) ? String(value) : undefined;
  const recordSource: RecordSource<z.output<Schema>> = {
    kind: `result of ${tool}`,
    schema: z.compile(schema) as z.ZodType<z.output<Schema>>,
    maxAgeMs: 0,
    deadlineMs: 0,
    lookup: undefined,
    canonicalId: id === undefined ? () => LATEST : asId,
    results: { tool, key },
  };
  return { recordSource, idPath: (id ?? "$") as IdPath, optional };
}
