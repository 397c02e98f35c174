import * as z from "zod";
import { compareText, identityOf } from "../values/compare.ts";
import { isCurrencyCode } from "../values/currency.ts";
import { Decimal, isDecimalText } from "../values/decimal.ts";
import { canonicalIdentifier } from "../values/identifier.ts";
import { ExactNumber } from "../values/json.ts";
import { parseTime } from "../values/time.ts";

/** A field that reads its input into canonical form. `read` gives undefined for what it does not accept. */
function canonicalField<Value, Input = string>(
  expected: string,
  jsonSchema: z.GlobalMeta,
  read: (input: unknown) => Value | undefined,
): z.ZodType<Value, Input> {
  const field = z.transform((input: Input, context) => {
    const value = read(input);
    if (value !== undefined) return value;
    context.issues.push({ code: "custom", input, message: `Expected ${expected}.`, params: { expected } });
    return z.NEVER;
  });
  return z.custom<Input>().pipe(field).meta(jsonSchema) as z.ZodType<Value, Input>;
}

export function textField<Value>(
  expected: string,
  jsonSchema: z.GlobalMeta,
  read: (text: string) => Value | undefined,
): z.ZodType<Value, string> {
  const readText = (input: unknown): Value | undefined => (typeof input === "string" ? read(input) : undefined);
  return canonicalField(expected, { type: "string", ...jsonSchema }, readText);
}

/** XML Schema also allows "+0.10", "64." and ".5". */
function asPlainDecimal(text: string): string {
  const [, sign, whole, fraction] = /^([+-]?)(?=\.?\d)(\d*)(?:\.(\d*))?$/.exec(text) ?? [];
  return sign === undefined ? text : `${sign === "-" ? sign : ""}${whole || 0}.${fraction || 0}`;
}

function decimalField(format: string, create: (text: string) => Decimal): z.ZodType<Decimal, string | number> {
  return canonicalField('a plain decimal number such as "1234.50"', { type: ["string", "number"], format }, (input) => {
    const text = typeof input === "number" || input instanceof ExactNumber ? String(input) : input;
    if (typeof text !== "string") return undefined;
    if (isDecimalText(text)) return create(text);
    const plain = asPlainDecimal(text);
    return isDecimalText(plain) ? create(plain) : undefined;
  });
}

// Schemas are immutable, so all contracts share these and start faster for it.
const DECIMAL = decimalField("decimal", Decimal.of);
const MONEY = decimalField("money", Decimal.money);
const IDENTIFIER = textField("an identifier of 1 to 200 characters", { format: "identifier" }, (text) => {
  const id = canonicalIdentifier(text);
  return id.length > 0 && id.length <= 200 ? id : undefined;
});
const CURRENCY = textField("an ISO 4217 currency code", { format: "currency" }, (text) => {
  const code = canonicalIdentifier(text);
  return isCurrencyCode(code) ? code : undefined;
});
const DATE = textField("a real calendar date as YYYY-MM-DD", { format: "date" }, (text) =>
  text.length === 10 && parseTime(text) ? text : undefined,
);
const INSTANT = textField(
  "a date and time with its offset, such as 2027-01-02T09:30:00+01:00",
  { format: "date-time" },
  (text) => (parseTime(text)?.offsetMinutes === undefined ? undefined : text),
);

/**
 * An exact number, sent as a string or a JSON number. Rules get a `Decimal`; a verdict holds a string.
 *
 * @example
 * z.object({ quantity: decimal() }); // 2.5 and "2.50" become "2.5"
 */
export const decimal = (): typeof DECIMAL => DECIMAL;

/**
 * A `decimal()` that a verdict writes with the places of the nearest `currency` field, or else with two.
 *
 * @example
 * z.object({ total: money(), currency: currency() }); // 12.5 becomes "12.50" in EUR, and "12.500" in KWD
 */
export const money = (): typeof MONEY => MONEY;

/**
 * An id in which case, spaces and character width do not matter.
 *
 * @example
 * z.object({ orderId: identifier() }); // " ord-42 " becomes "ORD-42"
 */
export const identifier = (): typeof IDENTIFIER => IDENTIFIER;

/**
 * An ISO 4217 currency code, in upper case.
 *
 * @example
 * z.object({ currency: currency() }); // "eur" becomes "EUR", and "€" is refused
 */
export const currency = (): typeof CURRENCY => CURRENCY;

/**
 * A real day of the calendar, as YYYY-MM-DD.
 *
 * @example
 * z.object({ dueDate: date() }); // "2027-02-28" passes, and "2027-02-30" is refused
 */
export const date = (): typeof DATE => DATE;

/**
 * An ISO 8601 date and time with its offset. It is kept as written.
 *
 * @example
 * z.object({ startsAt: instant() }); // "2027-01-02T09:30:00+01:00" passes, and "2027-01-02T09:30:00" is refused
 */
export const instant = (): typeof INSTANT => INSTANT;

/**
 * One of several names, each with the other spellings that stand for it. Case, spaces, dots and commas do not matter.
 *
 * @example
 * z.object({ carrier: alias({ UPS: ["United Parcel Service"], DHL: [] }) }); // "u.p.s." becomes "UPS"
 */
export function alias<const Name extends string>(table: Record<Name, readonly string[]>): z.ZodType<Name, string> {
  const fold = (text: string): string => canonicalIdentifier(text).replace(/[.,]/g, "");
  const names = new Map<string, Name>();
  for (const name of Object.keys(table) as Name[]) {
    for (const spelling of [name, ...table[name]]) {
      const taken = names.get(fold(spelling)) ?? name;
      if (taken !== name) throw new TypeError(`"${spelling}" stands for both "${taken}" and "${name}".`);
      names.set(fold(spelling), name);
    }
  }
  return textField("a known name", { examples: Object.keys(table) }, (text) => names.get(fold(text)));
}

export function sortUnordered<Item>(items: Item[]): Item[] {
  if (items.length < 2) return items;
  return items
    .map((item) => ({ item, identity: identityOf(item) }))
    .sort((left, right) => compareText(left.identity, right.identity))
    .map(({ item }) => item);
}

/**
 * A list whose order means nothing. It is sorted, so order changes neither a rule nor an operation key.
 *
 * @example
 * z.object({ tags: unordered(z.array(z.string())) }); // ["b", "a"] becomes ["a", "b"]
 */
export function unordered<List extends z.ZodArray>(list: List): List {
  return list.overwrite((items) => sortUnordered(items) as typeof items);
}

/** The canonical forms that plain JSON Schema asks for with `format`. */
export const FORMATS: ReadonlyMap<unknown, z.ZodType> = new Map<unknown, z.ZodType>([
  ["decimal", DECIMAL],
  ["money", MONEY],
  ["identifier", IDENTIFIER],
  ["currency", CURRENCY],
]);
