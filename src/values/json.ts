import { Decimal } from "./decimal.ts";

export type Json = null | boolean | number | string | ExactNumber | Json[] | JsonObject;
export type JsonObject = { [key: string]: Json };

class ExactNumberError extends TypeError {}

/**
 * A JSON number with more digits than a float can hold. `JSON.stringify` throws on one: use `stringifyJson`.
 *
 * @example
 * const id = new ExactNumber("9007199254740993");
 * id.digits; // "9007199254740993", where a float would end in 2
 */
export class ExactNumber {
  readonly digits: string;

  constructor(digits: string) {
    this.digits = digits;
  }

  toString(): string {
    return this.digits;
  }

  toJSON(): never {
    throw new ExactNumberError(`JSON.stringify would round ${this.digits}. Use stringifyJson.`);
  }
}

/** Whether the value is an object of keys: not null, a list or one of our number types. */
export function isObject(value: unknown): value is Record<string, unknown> {
  if (typeof value !== "object" || value === null) return false;
  return (
    !Array.isArray(value) && !(value instanceof Decimal) && !(value instanceof ExactNumber) && !(value instanceof Date)
  );
}

export function isAbsent(value: unknown): value is null | undefined {
  return value === null || value === undefined;
}

/** Like assignment, except that `__proto__` stays an ordinary key. */
export function setKey(target: object, key: string | number, value: unknown): void {
  if (key !== "__proto__") (target as Record<string, unknown>)[key] = value;
  else Object.defineProperty(target, key, { value, enumerable: true, writable: true, configurable: true });
}

/** An own property, never one inherited from `Object.prototype`. */
export function getKey(target: unknown, key: string | number): unknown {
  if (typeof target !== "object" || target === null) return undefined;
  const value = (target as Record<string, unknown>)[key];
  // All that plain data inherits is methods and `__proto__`.
  const isInherited = typeof value === "function" || (key === "__proto__" && !Object.hasOwn(target, key));
  return isInherited ? undefined : value;
}

/** A copy of a list or object with each child mapped, less the keys mapped to undefined. Anything else stays as it is. */
export function mapChildren(value: unknown, map: (child: unknown, key: string | number) => unknown): unknown {
  if (Array.isArray(value)) return value.map(map);
  if (!isObject(value)) return value;
  const copy = {};
  for (const key of Object.keys(value)) {
    const child = map(value[key], key);
    if (child !== undefined) setKey(copy, key, child);
  }
  return copy;
}

export function frozenCopy(value: unknown): unknown {
  return Array.isArray(value) || isObject(value) ? Object.freeze(mapChildren(value, frozenCopy)) : value;
}

/**
 * `JSON.stringify` that writes every digit of an `ExactNumber`.
 *
 * @example
 * stringifyJson({ id: new ExactNumber("9007199254740993") }); // '{"id":9007199254740993}'
 */
export function stringifyJson(value: unknown): string {
  try {
    return JSON.stringify(value);
  } catch (error) {
    if (error instanceof ExactNumberError) return writeJson(value, false);
    throw error;
  }
}

/** One text for all spellings of a value: keys sorted, and numbers by value. Stored keys depend on it. */
export function canonicalJson(value: unknown): string {
  return writeJson(value, true);
}

function writeJson(value: unknown, canonical: boolean): string {
  if (value instanceof ExactNumber) return canonical ? Decimal.of(value.digits).toString() : value.digits;
  if (canonical && value instanceof Decimal) return `"${value.toString()}"`;
  if (Array.isArray(value)) return `[${value.map((item) => writeJson(item, canonical)).join(",")}]`;
  if (!isObject(value)) return JSON.stringify(value ?? null);
  const keys = Object.keys(value).filter((key) => value[key] !== undefined);
  if (canonical) keys.sort();
  return `{${keys.map((key) => `${JSON.stringify(key)}:${writeJson(value[key], canonical)}`).join(",")}}`;
}
