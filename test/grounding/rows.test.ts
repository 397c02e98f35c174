import { AMOUNT_COLUMN, decimal, judge, QUANTITY_COLUMN, UNIT_PRICE_COLUMN } from "assay-gate";
import { describe, expect, test } from "vitest";
import * as z from "zod";
import invoiceLines from "../../contracts/invoice-lines.ts";
import { FORMATS, LOSSY_FORMATS } from "../../scripts/grounding/generator/formats.ts";
import { seeded } from "../../scripts/lib/traffic.ts";
import { DEMO_REFERENCES, example } from "../support/cases.ts";
import { judgeBy } from "../support/verdicts.ts";

const check = judgeBy({
  schema: z.strictObject({
    lines: z.array(z.strictObject({ name: z.string(), quantity: decimal(), price: decimal(), amount: decimal() })),
  }),
  rules: (rule) => [
    rule.rowInSource("rows", "lines[]", {
      columns: {
        "lines[].name": [],
        "lines[].quantity": QUANTITY_COLUMN,
        "lines[].price": UNIT_PRICE_COLUMN,
        "lines[].amount": AMOUNT_COLUMN,
      },
      everyRow: true,
    }),
  ],
});
const item = ([name, quantity, price, amount]) => ({ name, quantity, price, amount });
const ROWS = [
  ["Hex bolt", "600", "0.35", "210.00"],
  ["Angle bracket 40mm", "4", "12.50", "50.00"],
  ["Steel panel", "6", "148.00", "888.00"],
];
const BLOCKS = [
  [["Description", "Qty", "Unit price", "Amount"], ...ROWS],
  [
    ["Subtotal", "1,148.00"],
    ["VAT 20%", "229.60"],
  ],
];
const changed = (index, change) => ROWS.map((row, at) => ({ ...item(row), ...(at === index && change) }));

describe.each(Object.entries({ ...FORMATS, "single spaces": LOSSY_FORMATS["single spaces"] }))("as %s", (_, format) => {
  const source = format(BLOCKS, seeded(1));
  const findings = (lines) => check({ lines }, { source }).findings.map(({ code, path }) => `${code} ${path}`);

  test("each item is found in its row, in any order", () => {
    expect(findings(ROWS.map(item).reverse())).toEqual([]);
    expect(check({ lines: ROWS.map(item) }, { source }).evidence).toHaveLength(12);
  });

  test.each([
    ["quantity and price swapped", 1, { quantity: "12.50", price: "4" }],
    ["a size as the quantity", 1, { quantity: "40" }],
    ["another row's price", 0, { price: "12.50" }],
    ["another row's name", 2, { name: "Hex bolt" }],
    ["its price as its amount", 2, { amount: "148" }],
  ])("an item with %s is blocked", (_, index, change) => {
    expect(findings(changed(index, change))).toEqual([`CONTRADICTED_BY_SOURCE /lines/${index}`]);
  });

  test("one row does not serve two items", () => {
    expect(findings([...ROWS, ROWS[0]].map(item))).toEqual(["CONTRADICTED_BY_SOURCE /lines/3"]);
  });

  test.each([0, 1, 2])("leaving row %i out escalates", (index) => {
    const { decision, findings } = check({ lines: ROWS.toSpliced(index, 1).map(item) }, { source });
    expect([decision, findings]).toMatchObject([
      "ESCALATE",
      [{ code: "OMITTED", expected: expect.stringContaining(ROWS[index][3]) }],
    ]);
  });
});

test("a description may wrap, and the columns may come in another order", () => {
  const source =
    "Item               Price   Qty   Amount\nSteel panel with  148.00     6   888.00\npowder coat\nTotal 888.00";
  const decide = (row) => check({ lines: [item(row)] }, { source }).decision;
  expect([decide(["Steel panel with powder coat", 6, 148, 888]), decide(["Steel panel", 148, 6, 888])]).toEqual([
    "PASS",
    "BLOCK",
  ]);
});

test("with no headings, only the usual order passes", () => {
  const decide = (row) => check({ lines: [item(row)] }, { source: "Hex bolt 6 x 0.50 3.00" }).decision;
  expect([decide(["Hex bolt", 6, "0.5", 3]), decide(["Hex bolt", "0.5", 6, 3])]).toEqual(["PASS", "ESCALATE"]);
});

test("`invoice-lines` stops a swapped quantity and price, and a swapped subtotal and tax", () => {
  const rules = (change) => {
    const request = example("invoice-lines");
    change(request.output);
    return judge(invoiceLines, request, { references: DEMO_REFERENCES }).findings.map(({ rule }) => rule);
  };
  expect(rules(({ lines }) => Object.assign(lines[1], { quantity: "12.50", unitPrice: 40 }))).toContain(
    "line-in-source",
  );
  expect(rules((output) => Object.assign(output, { tax: output.subtotal, subtotal: output.tax }))).toEqual(
    expect.arrayContaining(["subtotal-in-source", "tax-in-source"]),
  );
});

describe.each([
  "| Item | Qty |\n| Cement | 30 |\n| Sand | 4 |\n| Bricks | 450 |\n| Total | 484 |",
  "Item      Qty\nCement     30\nSand        4\nBricks    450\n\nSigned at gate 2",
  "Item Qty\nCement 30 bags\nSand 4 t\nBricks 450",
])("with no prices, in %j", (source) => {
  const checkCounts = judgeBy({
    schema: z.strictObject({ lines: z.array(z.strictObject({ item: z.string(), qty: decimal() })) }),
    rules: (rule) => [
      rule.rowInSource("rows", "lines[]", {
        columns: { "lines[].item": ["item"], "lines[].qty": QUANTITY_COLUMN },
        everyRow: true,
      }),
    ],
  });

  test.each([
    [{ Cement: 30, Sand: 4, Bricks: 450 }, "PASS"],
    [{ Cement: 4, Sand: 30, Bricks: 450 }, "BLOCK"],
    [{ Cement: 30, Bricks: 450 }, "ESCALATE"],
    [{ Cement: 30, Sand: 4 }, "ESCALATE"],
    [{}, "ESCALATE"],
  ])("%j gives %s", (counts, decision) => {
    const lines = Object.entries(counts).map(([item, qty]) => ({ item, qty }));
    expect(checkCounts({ lines }, { source }).decision).toBe(decision);
  });
});

describe("in a grid with codes and names", () => {
  const source = "| SKU | Name | Qty | Price |\n| B-10 | Bolt | 10 | 4.00 |\n| X-2 | Freight | 3 | 15.00 |";
  const checkCodes = judgeBy({
    schema: z.strictObject({ lines: z.array(z.strictObject({ sku: z.string(), name: z.string(), qty: decimal() })) }),
    rules: (rule) => [
      rule.rowInSource("rows", "lines[]", {
        columns: { "lines[].sku": ["sku"], "lines[].name": ["name"], "lines[].qty": QUANTITY_COLUMN },
        everyRow: true,
      }),
    ],
  });
  const bolt = { sku: "B-10", name: "Bolt", qty: 10 };
  const freight = { sku: "X-2", name: "Freight", qty: 3 };

  test.each([
    [[bolt, freight], "PASS"],
    [[bolt], "ESCALATE"],
    [[{ ...bolt, sku: "Bolt", name: "B-10" }, freight], "BLOCK"],
  ])("%j gives %s", (lines, decision) => {
    expect(checkCodes({ lines }, { source }).decision).toBe(decision);
  });
});
