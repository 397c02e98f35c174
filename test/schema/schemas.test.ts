import { ContractError, decimal, stringifyJson } from "assay-gate";
import { describe, expect, test } from "vitest";
import * as z from "zod";
import { judgeBy } from "../support/verdicts.ts";

const placed = ({ findings }) => findings.map(({ code, path }) => `${code} ${path}`).sort();

const zod = z.object({
  "a/b": z.string(),
  count: z.number(),
  price: decimal(),
  note: z.string().optional(),
  pay: z
    .discriminatedUnion("kind", [
      z.object({ kind: z.literal("card"), last4: z.string() }),
      z.object({ kind: z.literal("cash") }),
    ])
    .nullable(),
});
const closed = (properties, required = Object.keys(properties)) => ({
  type: "object",
  additionalProperties: false,
  properties,
  required,
});
const plain = closed(
  {
    "a/b": { type: "string" },
    count: { type: "number" },
    price: { type: ["string", "number"], format: "decimal" },
    note: { type: "string" },
    pay: {
      anyOf: [
        closed({ kind: { const: "card" }, last4: { type: "string" } }),
        closed({ kind: { const: "cash" } }),
        { type: "null" },
      ],
    },
  },
  ["a/b", "count", "price", "pay"],
);

describe.each([
  ["Zod", zod],
  ["JSON Schema", plain],
])("%s", (_, schema) => {
  const check = judgeBy({ schema });
  const good = { "a/b": "x", count: 1, price: "2.50", pay: null };

  test.each([
    [{ "a/b": undefined }, ["REQUIRED /a~1b"]],
    [{ count: "1", extra: 1 }, ["INVALID_TYPE /count", "UNKNOWN_KEY /extra"]],
    [{ price: "1,50" }, ["INVALID_VALUE /price"]],
    [{ pay: { kind: "card", last4: 1 } }, ["INVALID_TYPE /pay/last4"]],
    [{ pay: { kind: "cash", tip: 1 } }, ["UNKNOWN_KEY /pay/tip"]],
  ])("places the faults of %j", (change, findings) => {
    expect(placed(check(JSON.stringify({ ...good, ...change })))).toEqual(findings);
  });

  test("an unknown union tag fails", () => {
    expect(check({ ...good, pay: { kind: "barter" } }).decision).toBe("BLOCK");
  });

  test("a long number is kept in a decimal, and blocked in a float", () => {
    const text = (count, price) => `{"a/b":"x","count":${count},"price":${price},"pay":null}`;
    expect(check(text(1, "9007199254740993.01")).value.price).toBe("9007199254740993.01");
    expect(placed(check(text("9007199254740993", 1)))).toEqual(["NUMBER_TOO_PRECISE /count"]);
  });

  test("null stands for an optional key that is absent", () => {
    expect(check({ ...good, note: null })).toMatchObject({ decision: "PASS" });
    expect(check({ ...good, note: null }).value).toEqual({ ...good, price: "2.5" });
    expect(placed(check({ ...good, count: null }))).toEqual(["INVALID_TYPE /count"]);
  });

  test("strings are only decoded where the contract opts in", () => {
    const sloppy = { ...good, count: "7", pay: '{"kind":"card","last4":"0042"}' };
    const verdict = judgeBy({ schema, repairs: ["number-from-string", "object-from-string"] })(sloppy);
    expect(verdict).toMatchObject({ decision: "REPAIR", value: { count: 7, pay: { last4: "0042" } } });
    expect(verdict.repairs[0]).toEqual({ rule: "number-from-string", path: "/count", before: "7", after: 7 });
    expect(check(sloppy).decision).toBe("BLOCK");
  });

  test.each(["007", "9007199254740993", "7 apples"])("%j is not repaired into a number", (count) => {
    expect(judgeBy({ schema, repairs: ["number-from-string"] })({ ...good, count }).decision).toBe("BLOCK");
  });
});

test("z.object refuses unknown keys at any depth of a recursive schema", () => {
  const node = z.object({
    name: z.string().default("unnamed"),
    get children() {
      return z.array(node);
    },
  });
  const check = judgeBy({ schema: node });
  expect(placed(check({ children: [{ children: [{ children: [], x: 1 }] }] }))).toEqual([
    "UNKNOWN_KEY /children/0/children/0/x",
  ]);
  expect(check({ children: [] })).toMatchObject({
    decision: "REPAIR",
    value: { name: "unnamed" },
    repairs: [{ rule: "default", path: "/name", after: "unnamed" }],
  });
});

test("a loose object keeps its keys and digits, and never drops __proto__", () => {
  const check = judgeBy({ schema: z.looseObject({}) });
  expect(stringifyJson(check('{"n":9007199254740993}').value)).toBe('{"n":9007199254740993}');
  expect(placed(check('{"__proto__":1}'))).toEqual(["UNKNOWN_KEY /__proto__"]);
});

test.each([z.coerce.number(), z.string().catch("")])("a schema that changes values silently does not load", (field) => {
  expect(() => judgeBy({ schema: z.object({ field }) })).toThrow(ContractError);
});

test("the findings of a huge wrong output are bounded", () => {
  const check = judgeBy({ schema: z.array(z.string()) });
  expect(check(Array(5_000).fill(1))).toMatchObject({
    findings: { length: 1_000 },
    notices: [{ code: "FINDINGS_TRUNCATED" }],
  });
  expect(check(Array(500_000).fill(1)).findings).toHaveLength(1);
});
