import * as z from "zod";
import { Shape } from "../schema/shape.ts";
import { getKey } from "../values/json.ts";
import type { Path } from "../values/path.ts";
import { overlaps } from "../values/path.ts";
import type { Contract } from "./contract.ts";
import type { Parameter } from "./parameters.ts";

const shapes = new Map<z.ZodType, Shape>();

const shapeOf = (schema: z.ZodType): Shape =>
  shapes.getOrInsertComputed(schema, () => Shape.of(z.toJSONSchema(schema, { unrepresentable: "any" })));

export function hasPath(contract: Contract, { root, steps }: Path): boolean {
  if (root === "value") return contract.schema.has(steps);
  if (root === "context") return steps[0] === "locale" || (contract.context?.has(steps) ?? false);
  const [name, ...rest] = steps;
  if (root === "params") {
    const parameter = getKey(contract.parameters, String(name)) as Parameter | undefined;
    return parameter !== undefined && shapeOf(parameter.schema).has(rest);
  }
  const reference = contract.references.find((each) => each.name === name);
  if (!reference) return false;
  const isList = reference.path.lists.length > 0;
  if (isList && typeof rest[0] === "string") return false;
  return shapeOf(reference.recordSource.schema).has(isList ? rest.slice(1) : rest);
}

/** Undefined for a parameter, and for what the contract does not declare. */
export function shapeAt({ schema, context, references }: Contract, { root, steps }: Path): Shape | undefined {
  if (root === "value") return schema.shape.at(steps);
  if (root === "context") return context?.shape.at(steps);
  const reference = root === "refs" ? references.find(({ name }) => name === steps[0]) : undefined;
  return reference && shapeOf(reference.recordSource.schema).at(steps.slice(1));
}

export function isPrivate(contract: Contract, path: Path): boolean {
  return path.root === "value" && contract.private.some((hidden) => overlaps(hidden, path.steps));
}
export function pathMistakes(contract: Contract, owner: string, paths: (Path | undefined)[]): string[] {
  const unknown = paths.filter((path) => path !== undefined).filter((path) => !hasPath(contract, path));
  return unknown.map(({ text, root }) => {
    const place = root === "context" ? " in the `context` schema" : "";
    return `${owner}: there is no field "${text}"${place}.`;
  });
}
