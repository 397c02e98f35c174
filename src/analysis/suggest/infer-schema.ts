import { ExactNumber, getKey, isAbsent, isObject } from "../../values/json.ts";
import { called, type Expression, zod } from "./code.ts";
import { meaningOf } from "./meaning.ts";
import { bestOf, shareOf } from "./shares.ts";

/** What fewer outputs than this do, such as leaving a key out, is taken for a mistake. */
const RARE = 0.01;
/** A second type must be commoner than wrong outputs are. */
const SECOND_TYPE = 0.15;
const MAX_KEYS = 100;

function typeOf(value: unknown): string {
  if (value instanceof ExactNumber) return "number";
  return Array.isArray(value) ? "array" : typeof value;
}

function objectSchema(objects: Record<string, unknown>[]): Expression {
  const entries = Map.groupBy(objects.flatMap(Object.entries), ([key]) => key);
  const usual = [...entries].filter(([, { length }]) => length >= RARE * objects.length).map(([key]) => key);
  const isDictionary = entries.size > MAX_KEYS && entries.values().every(({ length }) => length < objects.length / 2);
  if (isDictionary) return zod.call("record", zod.call("string"), inferSchema(objects.flatMap(Object.values)));
  const fields = usual.map((key) => {
    const values = objects.map((object) => getKey(object, key));
    return [key, inferSchema(values, key)];
  });
  return zod.call("strictObject", Object.fromEntries(fields));
}

function schemaOfType(type: string, values: unknown[], name: string): Expression {
  if (type === "object") return objectSchema(values.filter(isObject));
  return type === "array" ? zod.call("array", inferSchema(values.flat(), name)) : zod.call(type);
}

function schemaOfPresent(values: unknown[], name: string): Expression | undefined {
  const meaning = meaningOf(name, values);
  if (meaning) return called(meaning);
  const groups = [...Map.groupBy(values, typeOf)];
  const commonest = bestOf(groups, ([, { length }]) => length);
  const schemas = groups
    .filter((group) => group === commonest || group[1].length >= SECOND_TYPE * values.length)
    .map(([type, ofType]) => schemaOfType(type, ofType, name));
  return schemas.length > 1 ? zod.call("union", schemas) : schemas[0];
}

/** A Zod schema that the values fit, but for their mistakes. It lists no names and sets no bounds. */
export function inferSchema(values: unknown[], name = ""): Expression {
  const present = values.filter((value) => !isAbsent(value));
  const schema = schemaOfPresent(present, name);
  const mayBeLeftOut = shareOf(values, (value) => value === undefined) >= RARE;
  const mayBeNull = shareOf(values, (value) => value === null) >= RARE;
  const nullable = (mayBeNull ? schema?.call("nullable") : schema) ?? zod.call("unknown");
  return mayBeLeftOut ? nullable.call("optional") : nullable;
}
