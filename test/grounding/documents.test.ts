import { judge } from "assay-gate";
import { describe, expect, test } from "vitest";
import figures from "../../contracts/financial-figures.ts";
import invoice from "../../contracts/invoice.ts";
import receipt from "../../contracts/receipt.ts";
import { DEMO_REFERENCES, example } from "../support/cases.ts";

const lines = (text) => text.replaceAll(" / ", "\n");
const passes = ({ decision }) => decision === "PASS";

describe("a receipt", () => {
  const read = (source, locale, total, currency, date = null) =>
    passes(judge(receipt, { source: lines(source), context: { locale }, output: { total, currency, date } }));

  test.each([
    [
      "Subtotal $50.00 / Tax $4.00 / Total $54.00 / Suggested tip / 20% Tip $10.00 Total $64.00",
      "en-US",
      "USD",
      "54",
      "64",
    ],
    ["Room 300.00 / Deposit cash 100.00 / Card 200.00 / Total 300.00 300.00", "en-MY", "MYR", "300", "200"],
    ["Total TTC 22,00 € / TVA 10% HT 10,00 TVA 1,00 TTC 11,00 / CB 15,00", "fr-FR", "EUR", "22", "11"],
    ["Room $80.00 / Tax $8.00 / Total Charges: $88.00 / Total Payments: ($88.00)", "en-US", "USD", "88", "80"],
    ["TOTAL 12,10 / IVA BASE CUOTA / 10% 6,00 0,60 / 10% 5,00 0,50 / TOTAL 11,00 1,10", "es-ES", "EUR", "12.1", "11"],
    ["Total £120.00 / Total includes VAT of £20.00", "en-GB", "GBP", "120", "20"],
    ["Subtotal / Tax / Total / 20.00 / 1.60 / 21.60", "en-US", "USD", "21.6", "20"],
    [
      "Tea / Subtotal / Tax 8% / Total / Cash / $20.00 / $20.00 / $1.60 / $21.60 / $30.00",
      "en-US",
      "USD",
      "21.6",
      "30",
    ],
    ["Total (2 items) $12.50", "en-US", "USD", "12.5", "2"],
    ["Summe 1234,- €", "de-DE", "EUR", "1234", "-1234"],
    ["合计：100.00元 / 优惠：12.00元 / 实付：88.00元", "zh-CN", "CNY", "88", "100"],
  ])("%s", (source, locale, currency, right, wrong) => {
    expect([right, wrong].map((total) => read(source, locale, total, currency))).toEqual([true, false]);
  });

  test.each([
    ["Total $10.00 / All sales final", "en-US", "10", "USD", "EUR"],
    ["Total Rs. 500", "en-IN", "500", "INR", "USD"],
    ["Total 249,00 kr", "sv-SE", "249", "SEK", "USD"],
    ["Total 49,00 zł", "pl-PL", "49", "PLN", "USD"],
    ["Total 49,00 Kč", "cs-CZ", "49", "CZK", "USD"],
    ["Total S/ 49.00", "es-PE", "49", "PEN", "USD"],
    ["Total ฿49.00", "th-TH", "49", "THB", "USD"],
    ["Total Rp48000", "id-ID", "48000", "IDR", "USD"],
    ["合计：88元", "zh-CN", "88", "CNY", "USD"],
    ["Total 45 € / We also take USD", "fr-FR", "45", "EUR", "USD"],
  ])("the currency of %s", (source, locale, total, right, wrong) => {
    expect([right, wrong].map((currency) => read(source, locale, total, currency))).toEqual([true, false]);
  });

  test.each([
    ["10:15 Jan 02, 2027", "2002-01-15"],
    ["Sat Jan  2 10:15:00 2027", "2010-01-02"],
    ["二〇二七年一月二日", "2027-02-01"],
  ])("the date of %s", (text, wrong) => {
    const on = (date) => read(`Total $10.00 / ${text}`, "en-US", "10", "USD", date);
    expect(["2027-01-02", wrong].map(on)).toEqual([true, false]);
  });

  test("a sum that is carried forward is not the total", () => {
    expect(read("Chairs 400.00 / Total carried forward 400.00 / Page total 400.00", "en-US", "400", "USD")).toBe(false);
  });

  test("an amount in words that differs from the figures settles nothing", () => {
    const source = "价税合计（大写）肆拾肆元整 （小写）¥440.00";
    expect(["44", "440"].map((total) => read(source, "zh-CN", total, "CNY"))).toEqual([false, false]);
  });
});

describe("a bill for 640 USD", () => {
  function read(text, change = {}) {
    const source = lines(`Bill no. B-2210 for order PO-4410 / ${text}`);
    const { output, context } = example("invoice");
    const request = { source, context, output: { ...output, evidence: source, ...change } };
    return passes(judge(invoice, request, { references: DEMO_REFERENCES }));
  }

  test.each([
    "Amount due $640.00 / Payment due within 30 days. Late fee $25.00 / Terms: Net 30",
    "Total $640.00 / Payable to: Acme Ltd, account 12345678",
    "$640.00 due January 30, 2027",
    "Previous balance $100.00 / Payment received -$100.00 / Current charges $640.00 / Total due $640.00",
  ])("passes: %s", (text) => expect(read(text)).toBe(true));

  test.each([
    "Total $640.00 / Paid $640.00 / Balance $0.00",
    "Total $640.00 / Payment received $200.00 / Balance $440.00",
    "Subtotal $640.00 / Tax $64.00",
    "Amount due EUR 640.00 / We also accept USD",
    "Amount due €640.00 / Approx. $700.00",
  ])("is stopped: %s", (text) => expect(read(text)).toBe(false));

  test.each(["PO-4410", "Bill", "."])("is not numbered %s", (id) => {
    expect(read("Amount due $640.00", { invoice_id: id })).toBe(false);
  });
});

describe("a statement", () => {
  test.each([
    [
      "(in thousands) / | | Note | 2026 | 2025 | / | Revenue | 4 | 900 | 800 |",
      "revenue",
      ["900", "thousands"],
      ["4", "thousands"],
    ],
    [
      "(in thousands) / | | 2026 | 2025 | Change 2026 vs 2025 | / | Revenue | 900 | 800 | 100 |",
      "revenue",
      ["900", "thousands"],
      ["100", "thousands"],
    ],
    [
      "(in millions) / | | 2026 | 2025 | / | Cost of sales | (250.1) | (240.0) |",
      "cost_of_revenue",
      ["250.1", "millions"],
      ["240", "millions"],
    ],
    [
      "(in millions) / | | Q4 2026 | FY 2026 | / | Revenue | 200 | 900 |",
      "revenue",
      ["900", "millions"],
      ["200", "millions"],
    ],
    [
      "(in millions) / | | 2026 Budget | 2026 Actual | / | Revenue | 950 | 900 |",
      "revenue",
      ["900", "millions"],
      ["950", "millions"],
    ],
    ["| | 2026 £m | 2025 £m | / | Revenue | 900 | 800 |", "revenue", ["900", "millions"], ["900", "thousands"]],
    ["| | 2026 | 2025 | / | Revenue (in millions) | 900 | 800 |", "revenue", ["900", "millions"], ["900", "none"]],
    ["| | 2026 | 2025 | / | Revenue | $1.2 million | $1.1 million |", "revenue", ["1.2", "millions"], ["1.2", "none"]],
    [
      "(in millions) / | | 2026 | 2025 | / | Revenue | 2019 | 1998 | / | Costs | 5 | 4 |",
      "revenue",
      ["2019", "millions"],
      ["1998", "millions"],
    ],
    [
      "(in millions) / | | 2026 | 2025 | / | Net income | (900) | 800 |",
      "net_income",
      ["-900", "millions"],
      ["900", "millions"],
    ],
    [
      "(in millions) / | | 2026 | 2025 | / | Net income | –900 | 800 |",
      "net_income",
      ["-900", "millions"],
      ["900", "millions"],
    ],
  ])("%s", (text, metric, ...answers) => {
    const read = ([value, scale]) =>
      passes(judge(figures, { source: lines(text), output: { metric, figures: [{ year: 2026, value, scale }] } }));
    expect(answers.map(read)).toEqual([true, false]);
  });
});

test.each([
  [receipt, "receipt", "1\n", "numbers"],
  [receipt, "receipt", "1/2/03 ", "dates"],
  [figures, "financial-figures", "|1|2|\n", "table cells"],
  [figures, "financial-figures", "<table><tr><td colspan=9>1</table>", "table cells"],
])("a source too dense for memory is refused (%#)", (contract, name, piece, what) => {
  const request = { ...example(name), source: piece.repeat(200_001) };
  expect(() => judge(contract, request)).toThrow(`limit of 200000 ${what}`);
});

test("a currency in brackets marks the amount after it", () => {
  const read = (currency) =>
    judge(receipt, { source: "Total (MYR) 43.90", output: { total: 43.9, currency, date: null } });
  expect(["MYR", "SGD"].map(read).map(passes)).toEqual([true, false]);
});
