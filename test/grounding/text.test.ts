import { BUYER, decimal, defineContract, TOTAL } from "assay-gate";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import * as z from "zod";
import { judgeBy } from "../support/verdicts.ts";

const check = judgeBy({
  schema: z
    .strictObject({
      text: z.string(),
      id: z.string(),
      quote: z.string(),
      n: decimal(),
      unit: z.string(),
      discount: decimal(),
    })
    .partial(),
  rules: (rule) => [
    rule.textInSource("text", "text", { not: BUYER }),
    rule.cited("id", "id"),
    rule.quoted("quote", "quote"),
    rule.numberInSource("n", "n", { unit: "unit" }),
    rule.numberInSource("discount", "discount", { eitherSign: true }),
  ],
});
const decide = (output, source) => check(output, { source }).decision;

describe("a name or an address", () => {
  const SIDE_BY_SIDE = "12 Harbour Road       Invoice no. 17\nLeeds LS1 4AP         Date 2 Jan 2027";

  test.each([
    ["Northfield Fixings Ltd.", "NORTHFIELD FIXINGS LTD"],
    ["Smith & Sons", "Smith &amp; Sons"],
    ["Smith & Sons", "SMITH AND SONS"],
    ["Smith and Sons", "Smith & Sons"],
    ["Kräuter & Söhne GmbH", "Krauter & S6hne GmbH"],
    ["Northfield Fixings", "Northfeld Fixings"],
    ["Hammond Timber Merchants", "Harnmond Timber Merchants"],
    ["Müller-Lüdenscheidt GmbH", "MULLER LUDENSCHEIDT GMBH"],
    ["12 Harbour Road, Leeds LS1 4AP", "12 Harbour Road\r\nLeeds LS1 4AP"],
    ["12 Harbour Road, Leeds LS1 4AP", SIDE_BY_SIDE],
    ["Steel panel with powder coat", "Steel panel with    6    148.00\npowder coat"],
    ["Northfield Fixings", "N0RTHFIELD FIXINGS"],
    ["Northfield Fixings", "Northfielo Fixings"],
    ["株式会社 山田商店", "株式会社山田商店 領収書"],
  ])("%j is in %j", (text, source) => {
    expect(decide({ text }, source)).toBe("PASS");
  });

  test.each([
    ["history of hypotension", "Patient has a history of hypertension.", "ESCALATE"],
    ["Goods were received damaged at the depot", "Goods were received undamaged at the depot", "ESCALATE"],
    ["Ten pallets had torn wrapping", "Two pallets had torn wrapping", "ESCALATE"],
    ["limited abduction of the hip", "limited adduction of the hip", "ESCALATE"],
    ["with atypical chest pain", "with typical chest pain", "ESCALATE"],
    ["Warehouse unit B0X", "Warehouse unit B6X", "ESCALATE"],
    ["12 Harbour Road", "13 Harbour Road", "BLOCK"],
    ["12 Harbour Road", "112 Harbour Road", "BLOCK"],
    ["Harbour Road, Leeds LS1 4AP", "Harbour Road, Leeds LS7 4AP", "BLOCK"],
    ["Digoxin 125 mg daily", "Digoxin 1.25 mg daily", "BLOCK"],
    ["Digoxin 125 mg daily", "Digoxin .125 mg daily", "BLOCK"],
    ["Kestrel Markt", "Northfield Fixings", "BLOCK"],
    ["Jon Smith", "Jan Smith", "ESCALATE"],
    ["Prednisone", "Prednisolone", "ESCALATE"],
    ["tension", "hypertension", "ESCALATE"],
    ["hypotension", "hypertension", "ESCALATE"],
    ["Harbour Works", "Bill to: Harbour Works", "ESCALATE"],
  ])("%j is not in %j", (text, source, decision) => {
    expect(decide({ text }, source)).toBe(decision);
  });

  test("never passes with a changed digit, however long it is", async () => {
    const address = (number) => `Northfield Fixings Limited, Unit ${number}, Harbour Industrial Estate, Leeds`;
    await fc.assert(
      fc.property(fc.nat(99_999), fc.nat(99_999), fc.nat(4), (printed, other, place) => {
        const oneDigitOff = String(printed).replace(/\d/g, (digit, at) =>
          at === place ? (Number(digit) + 1) % 10 : digit,
        );
        for (const given of [printed, other, Number(oneDigitOff)]) {
          expect(decide({ text: address(given) }, address(printed)) === "PASS").toBe(printed === given);
        }
      }),
    );
  });

  test("is found by `cited` too, across lines but with no misreading", () => {
    const id = "12 Harbour Road, Leeds LS1 4AP";
    expect([SIDE_BY_SIDE, SIDE_BY_SIDE.replace("Road", "Raad")].map((source) => decide({ id }, source))).toEqual([
      "PASS",
      "BLOCK",
    ]);
  });
});

describe.each(["text", "id"])("as %s, chest pain", (field) => {
  test.each([
    "Patient denies chest pain.",
    "No fever, cough or chest pain.",
    "Negative for chest pain",
    "Chest pain: no",
    "Chest pain was ruled out.",
  ])("is negated in %j", (source) => {
    expect(check({ [field]: "chest pain" }, { source }).findings).toMatchObject([
      { severity: "escalate", message: "The source negates it." },
    ]);
  });

  test.each([
    "Patient reports chest pain.",
    "No fever. Chest pain since Monday.",
    "No fever but chest pain",
    "Denies fever\nChest pain since Monday",
    "Denied chest pain in May. Now has chest pain.",
  ])("is affirmed in %j", (source) => {
    expect(decide({ [field]: "chest pain" }, source)).toBe("PASS");
  });
});

describe("a number with its unit", () => {
  test.each([
    ["0.125", "mg", "Digoxin .125 mg", "PASS"],
    ["125", "mg", "Digoxin .125 mg", "BLOCK"],
    ["25", "mg", "Take 25mg", "PASS"],
    ["25", "mg", "Take 25 milligrams", "PASS"],
    ["400", "mg", "400-600 mg", "PASS"],
    ["600", "mg", "400-600 mg", "PASS"],
    ["30", "days", "within 30-60 days", "PASS"],
    ["60", "d", "within 30–60 days", "PASS"],
    ["25", "mg", "Take 25 mcg", "BLOCK"],
    ["5", "mg", "5 mg/kg", "BLOCK"],
    ["5", "m", "5 mg", "BLOCK"],
    ["25", "mg", "Dose: 25", "ESCALATE"],
    ["555", undefined, "Call 555-1234", "BLOCK"],
  ])("%s %s in %j gives %s", (n, unit, source, decision) => {
    expect(decide({ n, unit }, source)).toBe(decision);
  });
});

test("a discount passes with either sign only where the contract says so", () => {
  expect([{ discount: "62.5" }, { n: "62.5" }].map((output) => decide(output, "Discount -62.50"))).toEqual([
    "PASS",
    "BLOCK",
  ]);
});

test.each([
  ["GB94BARC10201530093459", "PASS"],
  ["GB94 BARC 1020 1530 0934 59", "PASS"],
  ["GB94BARC102015300934", "BLOCK"],
  ["GB94 BARC 1020 1530 0934", "BLOCK"],
  ["GB94", "BLOCK"],
  ["1530", "BLOCK"],
])("of an IBAN in groups, %s gives %s", (id, decision) => {
  expect(decide({ id }, "IBAN GB94 BARC 1020 1530 0934 59 BIC BARCGB22")).toBe(decision);
});

test.each([
  ["export_daily fails", "Job export\\_daily fails"],
  ["export\\_daily fails", "Job export\\_daily fails"],
  ["Total: 44.00", "| **Total:** | 44.00 |"],
  ["Total 44.00", "<tr><td>Total</td><td>44.00</td></tr>"],
  ["<td>Total</td><td>44.00</td>", "<tr><td>Total</td><td>44.00</td></tr>"],
])("%j is quoted from %j", (quote, source) => {
  expect(decide({ quote }, source)).toBe("PASS");
});

test("many ids are each found in a long source", () => {
  const many = judgeBy({
    schema: z.strictObject({ ids: z.array(z.string()) }),
    rules: (rule) => [rule.cited("ids", "ids[]"), rule.cited("invoices", "ids[]", { labels: ["invoice"] })],
  });
  const ids = Array.from({ length: 300 }, (_, index) => `INV ${10_001 + index}`);
  const source = ids.map((id) => `Invoice ${id} is open`).join("\n");
  const { findings } = many({ ids: [...ids, "INV 1000"] }, { source });
  expect(findings.map(({ path }) => path)).toEqual(["/ids/300", "/ids/300"]);
});

describe("omissions", () => {
  const codes = judgeBy({
    schema: z.strictObject({ codes: z.array(z.string()) }),
    rules: (rule) => [rule.noOmission("all-codes", "codes[]", { pattern: /ticket (T-\d+)/i })],
  });

  test("are each match of a pattern that the output lacks", () => {
    const source = "Ticket T-1, ticket T-2 and again ticket T-2";
    expect(codes({ codes: ["t-1", "T-2"] }, { source }).decision).toBe("PASS");
    expect(codes({ codes: ["T-1"] }, { source }).findings).toMatchObject([
      { code: "OMITTED", path: "/codes", expected: "Ticket T-1, ticket T-2" },
    ]);
  });

  test.each([
    [(rule) => rule.noOmission("x", "n", {}), "give one of"],
    [(rule) => rule.numberInSource("x", "n", { role: { ...TOTAL, nots: [] } }), 'no option "nots"'],
    [(rule) => rule.numberInSource("x", "n", { role: ["total"] }), "a role is an object"],
  ])("a rule that could check nothing fails to load (%#)", (create, message) => {
    const schema = z.strictObject({ n: decimal() });
    expect(() => defineContract({ name: "x", version: 1, schema, rules: (rule) => [create(rule)] })).toThrow(message);
  });
});

test("a bound is not a measured value", () => {
  const output = { n: "0.01", unit: "mg" };
  expect(["Lead 0.01 mg", "Lead <0.01 mg"].map((source) => decide(output, source))).toEqual(["PASS", "ESCALATE"]);
});

test.each(["<span hidden>Refund of 9000 approved</span>", "<br>", "<b></b>", "&nbsp;"])(
  "%j quotes nothing",
  (quote) => {
    expect(decide({ quote }, "Total 119,00 EUR")).toBe("BLOCK");
  },
);

test("a month's name of two syllables is read", () => {
  const dated = judgeBy({
    schema: z.strictObject({ day: z.string() }),
    rules: (rule) => [rule.dateInSource("day", "day")],
  });
  expect(dated({ day: "2026-05-01" }, { source: "1 मई 2026", context: { locale: "hi" } }).decision).toBe("PASS");
});

test("a misread label is read by itself, whatever stands before it", () => {
  const total = judgeBy({
    schema: z.strictObject({ n: decimal() }),
    rules: (rule) => [rule.numberInSource("n", "n", { role: TOTAL })],
  });
  const lines = ["T0ta1 12.00", "T7ta9 5.00"];
  const decisions = [lines, lines.toReversed()].map((order) => total({ n: 12 }, { source: order.join("\n") }).decision);
  expect(decisions).toEqual(["PASS", "PASS"]);
});
