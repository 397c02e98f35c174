import { plainSchema } from "../../schema/json-plain.ts";
import { type SchemaNode, Shape } from "../../schema/shape.ts";
import { isNumberOrItsText } from "../../values/compare.ts";
import { isAbsent } from "../../values/json.ts";
import { placesIn } from "../leaves.ts";
import { meaningOf } from "./meaning.ts";

const everyIndex = (length: number): Iterable<number> => Array(length).keys();

function takesFormat(node: SchemaNode): boolean {
  const isScalar = [node.type].flat().some((type) => type === "string" || type === "number");
  return isScalar && !("format" in node || "enum" in node || "const" in node);
}

/** The user's JSON Schema, with a `format` wherever the outputs show money, a date, a currency or an id. */
export function annotateSchema(given: SchemaNode, outputs: unknown[]): SchemaNode {
  const schema = plainSchema(given);
  const root = Shape.of(schema);
  const seen = new Map<SchemaNode, { name: string; values: unknown[]; isDecimal: boolean }>();
  for (const output of outputs) {
    for (const { steps, value, shape } of placesIn(output, root, everyIndex)) {
      if (isAbsent(value)) continue;
      const name = steps.findLast((step) => typeof step === "string") ?? "";
      // That is how Pydantic writes a `Decimal`.
      const isDecimal = shape.admits("number") && shape.admits("string");
      for (const node of shape.nodes.filter(takesFormat))
        seen.getOrInsert(node, { name, values: [], isDecimal }).values.push(value);
    }
  }
  for (const [node, { name, values, isDecimal }] of seen) {
    const meaning = meaningOf(name, values) ?? (isDecimal && values.every(isNumberOrItsText) ? "decimal" : undefined);
    if (meaning) node.format = meaning === "instant" ? "date-time" : meaning;
  }
  return schema;
}
