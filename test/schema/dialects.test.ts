import { defineContract, exportSchema, judge, money } from "assay-gate";
import { describe, expect, test } from "vitest";
import * as z from "zod";
import eInvoice from "../../contracts/e-invoice.ts";
import { eInvoiceExample } from "../../contracts/examples.ts";

const load = (schema) => defineContract({ name: "c", version: 1, schema });
const having = (a, more = {}) => ({ type: "object", properties: { a }, required: ["a"], ...more });
const decisions = (schema, ...values) => values.map((a) => judge(load(schema), { output: { a } }).decision);

test.each([
  [{ name: "n", strict: true, schema: having({}) }, /wrapping. Give the schema under "schema"/],
  [{ type: "function", function: { parameters: {} } }, /wrapping/],
  [having({ type: "string", maxlength: 3 }), /at \/properties\/a: "maxlength" is no keyword/],
  [having({ type: "string", nullable: true }), /OpenAPI/],
  [having({ type: "string", format: "zip" }), /"zip" is not known/],
  [having({ type: "str" }), /no type/],
  [having({ type: "string", required: true }), /must list keys/],
  [having({ $ref: "#/$defs/gone" }), /leads nowhere/],
  [having({ $ref: "other.json" }), /leads nowhere/],
  [having({ pattern: "(?#note)a" }), /JavaScript can read/],
  [having({ minimum: 5, maximum: 1 }), /no value fits/],
  [{ properties: {}, required: ["a"], additionalProperties: false }, /not among the properties/],
])("%j does not load", (schema, reason) => {
  expect(() => load(schema)).toThrow(reason);
});

const cash = { type: "string", format: "money", maximum: 5 };

test.each([
  [having({ minimum: 10, exclusiveMinimum: true }, { $schema: "http://json-schema.org/draft-04/schema#" }), 11, 10],
  [having({ minimum: 10, exclusiveMinimum: true }), 11, 10],
  [having({ maximum: 10 }, { $schema: "http://json-schema.org/draft-06/schema#" }), 10, 11],
  [having({ pattern: "^PO\\-\\d{4}$" }), "PO-1234", "PO1234"],
  [having({ pattern: "\\A(?P<x>[a\\_z]\\#)\\Z" }), "_#", "b#"],
  [having({ $ref: "#/$defs/a%20b%25" }, { $defs: { "a b%": cash } }), "5", "6"],
  [having({ $id: "inner", $defs: { cash }, allOf: [{ $ref: "#/$defs/cash" }] }), "5", "6"],
  [having({ $ref: "#cash" }, { $defs: { x: { $anchor: "cash", ...cash } } }), "5", "6"],
  [having({ const: { typo: 1 } }), { typo: 1 }, 1],
  [
    having({ uniqueItems: true, items: { oneOf: [{ type: "object" }, { type: "null" }] } }),
    [{ x: 1 }, { x: 2 }],
    [{ x: 1 }, { x: 1 }],
  ],
  [having({ not: { uniqueItems: true } }), [1, 1], [1, 2]],
])("%j passes %j and blocks %j", (schema, right, wrong) => {
  expect(decisions(schema, right, wrong)).toEqual(["PASS", "BLOCK"]);
});

describe("an export", () => {
  const exported = (schema, provider = "openai") => exportSchema(load(schema), provider);
  const text = { type: "string" };

  test("keeps the properties beside a reference", () => {
    const schema = having(
      { $ref: "#/$defs/base", properties: { own: text } },
      { $defs: { base: { type: "object", properties: { id: text } } } },
    );
    expect(Object.keys(exported(schema).properties.a.properties)).toEqual(["id", "own"]);
  });

  test.each([
    { properties: {}, additionalProperties: text },
    { properties: { id: text }, patternProperties: { "^x": text }, additionalProperties: false },
  ])("of the map %j allows its keys, or names its place", (map) => {
    const schema = having({ type: "object", ...map });
    expect(() => exported(schema)).toThrow(/at "\/a"/);
    expect(decisions(exported(schema, "gemini"), { x1: "y" })).toEqual(["PASS"]);
  });

  test("follows recursion through allOf", () => {
    const node = { type: "object", properties: { next: { allOf: [{ $ref: "#/$defs/node" }] } } };
    const schema = having({ allOf: [{ $ref: "#/$defs/node" }] }, { $defs: { node } });
    expect(decisions(exported(schema), { next: { next: null } }, { next: 1 })).toEqual(["PASS", "BLOCK"]);
    expect(() => exported(schema, "anthropic")).toThrow(/at "\/a\/next"/);
  });

  test("gives Anthropic a nullable enum as a union", () => {
    const { a } = exported(having({ type: ["string", "null"], enum: ["x", null] }), "anthropic").properties;
    expect(a).toEqual({ anyOf: [{ type: "string", enum: ["x"] }, { type: "null" }] });
  });
});

test("malformed JSON is located in the answer as it was written", () => {
  const [{ message }] = judge(load({}), { output: '```json\n{\n  "a": 1,\n  "b": nope\n}\n```' }).findings;
  expect(message).toBe("The answer is not valid JSON at line 4, column 8.");
});

test("decimals are read as XML writes them, and new currencies are known", () => {
  const read = (a) => judge(load(z.object({ a: money() })), { output: { a } }).value?.a;
  expect(["+0.10", "64.", "-.5", ".", "+", "+-1"].map(read)).toEqual([
    "0.10",
    "64.00",
    "-0.50",
    undefined,
    undefined,
    undefined,
  ]);
  expect(decisions(having({ format: "currency" }), "ZWG", "SLE", "XCG", "VED", "ABC").join()).toBe(
    "PASS,PASS,PASS,PASS,BLOCK",
  );
});

test.each([
  ["BR-S-08", (output) => ({ vat: [...output.vat, { rate: "0", taxable: "900", tax: "0" }] })],
  ["BR-CO-18", () => ({ vat: [] })],
  ["BR-DEC", () => ({ charges: [{ amount: "0.001" }], allowances: [{ amount: "0.001" }] })],
])("an e-invoice that breaks %s is blocked", (rule, change) => {
  const verdict = judge(eInvoice, { output: { ...eInvoiceExample.output, ...change(eInvoiceExample.output) } });
  expect(verdict.findings).toContainEqual(expect.objectContaining({ rule, severity: "block" }));
});
