import { defineContract, exportSchema, judge, money } from "assay-gate";
import { toStrictJsonSchema } from "openai/lib/transform";
import { expect, test } from "vitest";
import * as z from "zod";
import contracts from "../../contracts/index.ts";
import { contractsIn } from "../../src/contract/toolset.ts";

const contractOf = (schema) => defineContract({ name: "test", version: 1, schema });
const order = contractOf(
  z.strictObject({
    kind: z.literal("order"),
    total: money(),
    count: z.number().min(1),
    note: z.string().max(5).optional(),
    tags: z.array(z.string()).min(2),
  }),
);

test.each(contracts.flatMap(contractsIn).filter(({ name }) => name !== "any-json"))(
  "OpenAI's own strict transform leaves the export of $name unchanged",
  (contract) => {
    const exported = exportSchema(contract, "openai");
    expect(toStrictJsonSchema(structuredClone(exported))).toEqual(exported);
  },
);

test("for OpenAI, optional keys become required and nullable, and are mapped back", () => {
  const { required, properties } = exportSchema(order, "openai");
  expect(required).toContain("note");
  expect(properties.note).toEqual({ anyOf: [{ type: "string" }, { type: "null" }] });
  expect(properties.total).toMatchObject({ type: "string" });
  const output = { kind: "order", total: "1", count: 1, note: null, tags: ["a", "b"] };
  expect(judge(order, { output }).value).toEqual({ ...output, total: "1.00", note: undefined });
  expect(judge(order, { output: { ...output, note: "too long" } }).decision).toBe("BLOCK");
});

test("keywords that a provider rejects are left out", () => {
  expect(exportSchema(order, "anthropic").properties).toMatchObject({ kind: { const: "order" } });
  expect(JSON.stringify(exportSchema(order, "anthropic"))).not.toMatch(/minimum|maxLength|minItems|"money"|\$schema/);
  expect(exportSchema(order, "gemini").properties).toMatchObject({
    kind: { enum: ["order"] },
    count: { minimum: 1 },
    tags: { minItems: 2 },
  });
});

const branch = z.strictObject({
  get children() {
    return z.array(branch);
  },
});
const tree = z.strictObject({ root: branch });

test("recursion stays a reference", () => {
  const { $defs } = exportSchema(contractOf(tree), "openai");
  expect($defs.part1.properties.children.items).toEqual({ $ref: "#/$defs/part1" });
});

const nested = (levels) => (levels === 0 ? z.string() : z.strictObject({ a: nested(levels - 1) }));
const manyOptional = z.strictObject(
  Object.fromEntries(Array.from({ length: 25 }, (_, index) => [`k${index}`, z.string().optional()])),
);

test.each([
  ["openai", z.array(z.string()), /root must be one object/],
  ["openai", z.strictObject({ tags: z.record(z.string(), z.string()) }), /"\/tags": an object must list its keys/],
  ["openai", z.strictObject({ anything: z.unknown() }), /any type/],
  ["openai", z.strictObject({ pair: z.tuple([z.string()]) }), /tuple/],
  ["openai", nested(11), /10 levels/],
  ["anthropic", tree, /recursion/],
  ["anthropic", manyOptional, /24 optional keys/],
  ["gemini", tree, /only in optional keys/],
])("what %s cannot take is a clear error (%#)", (provider, schema, message) => {
  expect(() => exportSchema(contractOf(schema), provider)).toThrow(message);
});
