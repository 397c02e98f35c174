import { decimal, defineContract, defineSource, iban, identifier, judge, reference, vatId } from "assay-gate";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import * as z from "zod";
import { judgeTask } from "../../src/analysis/replay.ts";
import { Catalog } from "../../src/contract/catalog.ts";
import { spellingAt } from "../../src/schema/spelling.ts";
import { commonSpellings, looseNumber } from "../../src/values/document-number.ts";
import { payment } from "../support/deploys.ts";
import { codes, judgeBy } from "../support/verdicts.ts";

test.each([
  ["INV-001", "inv001", "INV-0001", "INV 1", "ＩＮＶ－１.", "#INV/01"],
  ["2026/7", "2026-007", "2026.07"],
  ["0", "000"],
])("%s and its other spellings are one number", (...spellings) => {
  expect(new Set(spellings.map(looseNumber)).size).toBe(1);
});

test("other numbers stay apart", () => {
  const numbers = ["INV-1", "INV-10", "INV-100", "CN-1", "1-23", "12-3", "123", "1A", "A1", "-", "/", "发票1", "收据1"];
  expect(new Set(numbers.map(looseNumber)).size).toBe(numbers.length);
});

test.each([
  ["INV/2026/01/005", "INV-2026-01-005"],
  ["INV-2026-001", "INV2026-001"],
  ["inv 7", "INV_00007"],
])("%s is also looked for as %s", (given, stored) => {
  expect(commonSpellings(given)).toContain(stored);
});

test.each(["No. 1234", "№ 1234", "Nº1234", "Nr.1234", "N° 1234"])(
  "%s is like 1234, and NORTH-1234 is not",
  (number) => {
    const schema = z.object({ number: identifier() });
    const operation = { name: "t", key: [{ field: "number", loose: true }], shards: 1 };
    const contract = defineContract({ name: "t", version: 1, schema, operation });
    const likenessesOf = (text) =>
      judgeTask({ contract, request: { output: { number: text } } }, {}, {}).operation.likenesses;
    expect(likenessesOf(number)).toEqual(likenessesOf("1234"));
    expect(likenessesOf("NORTH-1234")).not.toEqual(likenessesOf("1234"));
  },
);

test("a key through a list is the same exactly if its items are", async () => {
  const item = z.object({ sku: z.string(), count: z.int(), parts: z.array(z.object({ a: z.int(), b: z.int() })) });
  const key = ["lines[].sku", "lines[].count", "lines[].parts[].a", "lines[].parts[].b"];
  const contract = defineContract({
    name: "t",
    version: 1,
    schema: z.object({ lines: z.array(item) }),
    operation: { name: "t", key },
  });
  const keyOf = (lines) => judgeTask({ contract, request: { output: { lines } } }, {}, {}).operation.key;
  const sorted = (list) => list.map((each) => JSON.stringify(each)).sort();
  const meaning = (lines) =>
    sorted(lines.map(({ sku, count, parts }) => [sku, count, sorted(parts.map(({ a, b }) => [a, b]))])).join();
  const bit = fc.nat(1);
  const parts = fc.array(fc.record({ a: bit, b: bit }), { maxLength: 2 });
  const lines = fc.array(fc.record({ sku: fc.constantFrom("A", "B"), count: bit, parts }), {
    minLength: 2,
    maxLength: 3,
  });
  await fc.assert(
    fc.property(lines, fc.constantFrom("sku", "count", "parts", "nothing"), ([first, second, ...rest], field) => {
      const swapped = [...rest, { ...second, [field]: first[field] }, { ...first, [field]: second[field] }].map(
        ({ nothing: _, ...line }) => line,
      );
      const given = [first, second, ...rest];
      expect(keyOf(swapped) === keyOf(given)).toBe(meaning(swapped) === meaning(given));
    }),
  );
});

test("a field's spelling changes with what rewrites it, and not with what checks it", () => {
  const spelling = (field) => spellingAt(z.object({ field }), ["field"]);
  const same = [z.string(), z.string().min(1).regex(/a/), z.string().nullable(), z.enum(["a"]), z.email()];
  expect(new Set(same.map(spelling))).toEqual(new Set(["text"]));
  const rewriting = [
    z.string(),
    z.string().trim(),
    z.string().toLowerCase(),
    z.string().trim().toUpperCase(),
    z.string().transform((text) => text.replaceAll("-", "")),
    z.string().default("none"),
    identifier(),
    identifier().transform((id) => id.replaceAll("-", "")),
    decimal(),
    decimal().default(1),
    iban(),
  ];
  expect(new Set(rewriting.map(spelling)).size).toBe(rewriting.length);
  expect(spelling(z.string().trim().max(3).optional())).toBe(spelling(z.string().trim()));
});

test.each([
  [{ also: { other: ["number"] } }, /"pay\/other" must be stored with its claim/],
  [{ similar: { other: ["account", "numbr"] } }, /no field "numbr"/],
  [{ key: [{ field: "account", loose: true }] }, /only be `loose` with `shards: 1`/],
  [{ key: ["account", { field: "number", lose: true }] }, /no option "lose"/],
  [{ key: ["account", { field: "number", schema: z.string() }] }, /Only a field of a key in `formerly`/],
  [{ formerly: [{ key: ["gone"] }] }, /no field "gone"/],
  [
    { holds: [{ amount: "amount", against: "context.left", per: "account", readAt: "note" }] },
    /`readAt` is a field of the context/,
  ],
  [
    { holds: [{ amount: "amount", against: "context.left", per: "account", listedIn: "note" }] },
    /same record as the balance/,
  ],
  [{ holds: [{ amount: "amount", against: "context.left", per: "account", lag: "soon" }] }, /not a duration/],
])("operation mistake %# stops the contract from loading", (operation, message) => {
  expect(() => payment({ operation })).toThrow(message);
});

test("versions and contracts that would key one operation differently do not load together", () => {
  const changed = { operation: { key: ["account", "number", "note"], formerly: [{ key: ["account", "number"] }] } };
  expect(() => new Catalog([payment(), payment({ version: 2, ...changed })])).toThrow(
    /key their claims or holds differently/,
  );
  expect(() => new Catalog([payment(), payment({ name: "other", ...changed })])).toThrow(/differently/);
  expect(() => new Catalog([payment(), payment({ version: 2, operation: { name: "other" } })])).toThrow(/differently/);
  expect(new Catalog([payment(changed), payment({ version: 2, ...changed })]).contracts).toHaveLength(2);
});

test("nor do those that disagree on a balance's lag, or on a former key", () => {
  const holds = [{ amount: "amount", against: "context.left", per: "account", lag: "1h" }];
  const beside = (operation) => () => new Catalog([payment(), payment({ name: "other", operation })]);
  expect(beside({ name: "other", holds })).toThrow(/the same `lag`/);
  expect(beside({ formerly: [{ key: ["account", "number"], shards: 7 }] })).toThrow(/`formerly`/);
});

describe("comparing with what is on file", () => {
  const IBAN = "DE89370400440532013000";
  const suppliers = defineSource({ kind: "supplier", schema: z.object({ id: z.string(), iban: iban().nullish() }) });
  const references = { supplier: [{ id: "known", iban: IBAN }, { id: "new" }] };
  const outcome = (args, id, given) => {
    const check = judgeBy({
      schema: z.object({ id: z.string(), iban: iban().nullable() }),
      references: { supplier: reference(suppliers, "id") },
      rules: (rule) => [rule.compare("account", ...args)],
    });
    const verdict = check({ id, iban: given }, { references });
    return [verdict.decision, ...codes(verdict)].join(" ");
  };

  test.each([[["iban", "=", "refs.supplier.iban"]], [["refs.supplier.iban", "=", "iban"]]])("%j", (sides) => {
    expect(outcome(sides, "known", IBAN)).toBe("PASS");
    expect(outcome(sides, "known", "GB82WEST12345698765432")).toBe("BLOCK MISMATCH");
    expect(outcome(sides, "new", IBAN)).toBe("ESCALATE NOT_ON_FILE");
    expect(outcome([...sides, { optional: true }], "new", IBAN)).toBe("PASS");
    expect([outcome(sides, "known", null), outcome(sides, "new", null)]).toEqual(["PASS", "PASS"]);
    for (const id of ["known", "new"])
      expect(outcome([...sides, { required: true }], id, null)).toBe("ESCALATE NOT_GIVEN");
  });

  test("a value differs from one that is not on file", () => {
    expect(outcome(["iban", "!=", "refs.supplier.iban"], "new", IBAN)).toBe("PASS");
  });
});

test("judge says that it cannot run a lookup, unless it is given the records", () => {
  const orders = defineSource({
    kind: "order",
    schema: z.object({ id: z.string() }),
    lookup: (ids) => ids.map((id) => ({ id })),
  });
  const contract = defineContract({
    name: "t",
    version: 1,
    schema: z.object({ id: z.string() }),
    references: { order: reference(orders, "id") },
  });
  expect(() => judge(contract, { output: { id: "1" } })).toThrow(/come from a lookup/);
  expect(codes(judge(contract, { output: { id: "1" } }, { references: { order: [] } }))).toEqual([
    "REFERENCE_NOT_FOUND",
  ]);
});

test.each([
  [iban, "de89 3704 0044 0532 0130 00", "DE89370400440532013000"],
  [iban, "IBAN: GB82-WEST-1234-5698-7654-32", "GB82WEST12345698765432"],
  [iban, "DE89 3704 0044 0532 0130 01", undefined],
  [iban, "DE89 3704 0044 0532 0130", undefined],
  [vatId, "de 136 695 976", "DE136695976"],
  [vatId, "ATU13585627", "ATU13585627"],
  [vatId, "BE 0403.019.261", "BE0403019261"],
  [vatId, "GR094259216", "EL094259216"],
  [vatId, "GB 980 7806 84", "GB980780684"],
  [vatId, "NL004495445B01", "NL004495445B01"],
  [vatId, "FR 40 303 265 045", "FR40303265045"],
  [vatId, "NO 995 525 828 MVA", "NO995525828MVA"],
  [vatId, "CHE-107.787.577 IVA", "CHE107787577"],
  [vatId, "CHE-107.787.577", "CHE107787577"],
  [vatId, "DE136695977", undefined],
  [vatId, "136695976", undefined],
  [vatId, "", undefined],
])("%o reads %j as %j", (field, text, canonical) => {
  expect(field().safeParse(text).data).toBe(canonical);
});
