import { decimal, defineContract, defineMachine, defineSource, reference } from "assay-gate";
import { expect, test } from "vitest";
import * as z from "zod";
import { Catalog } from "../../src/contract/catalog.ts";
import { warningsFor } from "../../src/contract/warnings.ts";

const schema = {
  type: "object",
  properties: {
    id: { type: "string" },
    n: { type: "number" },
    rows: { type: "array", items: { type: "object", properties: { n: { type: "number" } } } },
  },
};
const source = (options = {}) =>
  defineSource({ kind: "pot", schema: z.object({ id: z.string(), left: decimal() }), ...options });
const references = { pot: reference(source(), "id") };
const load = (options) => defineContract({ name: "test", version: 1, schema, references, ...options });
const holding = (more) => ({ name: "spend", key: ["id"], holds: [{ amount: "n", against: "refs.pot.left" }], ...more });
const machine = (transitions) => (rule) => [
  rule.transition("t", { machine: defineMachine({ initial: "A", transitions }), from: "id", to: "A" }),
];

test.each([
  [{ rules: (rule) => [rule.required("a", "n"), rule.required("a", "id")] }, /"a" is defined 2 times/],
  [{ rules: (rule) => [rule.required("schema", "n")] }, /built-in/],
  [{ rules: (rule) => [rule.required("a", "rows[].m")] }, /no field "rows\[\].m"/],
  [{ rules: (rule) => [rule.required("a", "rows.n")] }, /no field "rows.n"/],
  [{ rules: (rule) => [rule.required("a", "n", { when: rule.is("status", 1) })] }, /no field "status"/],
  [{ rules: (rule) => [rule.required("a", "n", { when: rule.is("rows[].n", 1) })] }, /`when` reads "rows\[\].n"/],
  [{ rules: (rule) => [rule.count("a", "rows[]", { max: 1, when: rule.is("rows[].n", 1) })] }, /`where` in a count/],
  [{ rules: (rule) => [rule.compare("a", "n", "=", undefined)] }, /nothing to compare with/],
  [{ repairs: ["numbers-from-string"] }, /"numbers-from-string", and must be one of/],
  [{ schema: z.string().pipe(z.string().pipe(z.coerce.number())), references: {} }, /z.coerce/],
  [{ schema: z.string().pipe(z.enum(["x"]).catch("x")), references: {} }, /\.catch/],
  [{ rules: (rule) => [rule.range("a", "n", { max: "refs.pot.right" })] }, /no field "refs.pot.right"/],
  [{ rules: (rule) => [rule.range("a", "n", { min: 5, below: 5 })] }, /nothing is both at least 5 and below 5/],
  [{ rules: (rule) => [rule.range("a", "n", {})] }, /no bounds/],
  [{ rules: (rule) => [rule.duration("a", "id", { since: "id", min: "2h", max: "1h" })] }, /min is above its max/],
  [{ rules: (rule) => [rule.required("a", "n", { expires: "soon" })] }, /not a date/],
  [{ rules: machine({ A: ["B"] }) }, /"B" is not declared/],
  [{ rules: machine({ A: [], B: ["A"] }) }, /"B" cannot be reached/],
  [{ private: ["n"], watch: ["n"] }, /is private/],
  [{ operation: holding({ key: ["n", "id"] }) }, /start the key with "id"/],
  [{ operation: holding({ holds: [{ amount: "n", against: "context.left" }] }) }, /`per`/],
  [{ operation: holding({}), references: { pot: reference(source({ maxAge: "1m" }), "id") } }, /read fresh/],
])("mistake %# stops the contract from loading", (options, message) => {
  expect(() => load(options)).toThrow(message);
});

test("expired rules and too many rules are warnings", () => {
  const contract = load({
    rules: (rule) =>
      Array.from({ length: 51 }, (_, index) =>
        rule.required(`r${index}`, "n", { expires: index === 0 ? "2027-01-01" : undefined, owner: "finance" }),
      ),
  });
  expect(warningsFor(contract, Date.parse("2027-01-01T23:00:00Z"))).toEqual([expect.stringContaining("51 rules")]);
  expect(warningsFor(contract, Date.parse("2027-01-02T00:00:00Z"))[0]).toMatch(/"r0" expired.*finance/);
});

test("versions are served side by side, and a new one moves no caller unless it says so", () => {
  const [first, second] = [load({}), load({ version: 2 })];
  const catalog = new Catalog([second, first]);
  expect([catalog.find("test"), catalog.find("test@2")]).toEqual([first, second]);
  expect(() => catalog.find("test@3")).toThrow(/no contract/);
  expect(new Catalog([first, load({ version: 2, default: true })]).find("test").version).toBe(2);
});

test("contracts that could not see each other's claims do not load together", () => {
  expect(() => new Catalog([load({}), load({})])).toThrow(/defined twice/);
  expect(
    () =>
      new Catalog([
        load({ operation: holding({}) }),
        load({ name: "other", operation: holding({ name: "other", shards: 1 }) }),
      ]),
  ).toThrow(/same `shards`/);
});

test.each([
  [{ rules: (rule) => [rule.range("r", "n", { max: 1, severity: "ESCALATE" })] }, '"ESCALATE"'],
  [{ rules: (rule) => [rule.range("r", "n", { min: 0, maximum: 1 })] }, '"maximum"'],
  [{ rules: (rule) => [rule.range("r", "n", { max: 1, shadow: "false" })] }, "shadow"],
  [{ rules: (rule) => [rule.numberInSource("r", "n", { labels: ["total"] })] }, '"labels"'],
  [{ rules: (rule) => [rule.sum("r", "n", { of: 1, round: { places: 2, mode: "half_up" } })] }, '"half_up"'],
  [{ rules: (rule) => [rule.compare("r", "n", "==", 1)] }, '"=="'],
  [{ rule: () => [] }, '"rule"'],
  [{ operation: { name: "pay", key: ["n"], hold: [] } }, '"hold"'],
])("a slip that only the compiler would catch does not load either (%#)", (options, named) => {
  expect(() => defineContract({ name: "slip", version: 1, schema: z.object({ n: z.number() }), ...options })).toThrow(
    named,
  );
});
