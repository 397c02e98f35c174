import type { Contract } from "../../contract/contract.ts";
import { hasPath, shapeAt } from "../../contract/fields.ts";
import { FORMATS } from "../../schema/fields.ts";
import type { Shape } from "../../schema/shape.ts";
import { isNumberOrItsText, sameValue } from "../../values/compare.ts";
import { stringifyJson } from "../../values/json.ts";
import type { Path } from "../../values/path.ts";
import { Problem } from "../../values/problem.ts";

/** The value as rules would see it in such a field, or undefined if none could hold it. */
function readIn(shape: Shape | undefined, given: unknown): unknown {
  if (!shape || shape.isOpen || given === null) return given;
  const text = String(given).trim();
  const { choices } = shape;
  if (choices) {
    const exact = choices.find((choice) => sameValue(choice, given));
    return exact ?? choices.find((choice) => String(choice).toLowerCase() === text.toLowerCase());
  }
  if (shape.isDecimal || (shape.isNumeric && !shape.admits("string")))
    return isNumberOrItsText(text) ? text : undefined;
  const format = FORMATS.get(shape.keyword("format"));
  if (format) return format.safeParse(String(given)).data;
  if (typeof given === "boolean") return shape.admits("boolean") ? given : undefined;
  if (typeof given === "number" && shape.isNumeric) return given;
  return shape.admits("string") ? String(given) : undefined;
}

/** What an admin wrote for a field, in the field's canonical form. It throws for a value that could never match. */
export function canonicalAt(versions: Contract[], path: Path, given: unknown): unknown {
  const shapes = versions.filter((contract) => hasPath(contract, path)).map((contract) => shapeAt(contract, path));
  const value = shapes.map((shape) => readIn(shape, given)).find((each) => each !== undefined);
  if (value !== undefined) return value;
  const choices = shapes[0]?.choices?.slice(0, 20).map(stringifyJson).join(", ");
  const hint = choices ? ` It is one of ${choices}.` : "";
  throw new Problem(
    "INVALID_REQUEST",
    `"${path.text}" is never ${stringifyJson(given)}, so this would match nothing.${hint}`,
  );
}
