import { AMOUNT_PAYABLE, decimal, RECEIPT_TOTAL } from "assay-gate";
import { describe, expect, test } from "vitest";
import * as z from "zod";
import { judgeBy } from "../support/verdicts.ts";

function inRole(role) {
  const check = judgeBy({
    schema: z.strictObject({ n: decimal() }),
    rules: (rule) => [rule.numberInSource("n", "n", { role })],
  });
  return (n, source) => check({ n }, { source: source.replaceAll(" / ", "\n") });
}
const [receipt, bill] = [inRole(RECEIPT_TOTAL), inRole(AMOUNT_PAYABLE)];

const EITHER = [
  ["Subtotal 40.00 / Tax 4.00 / Total 44.00", "44", ["40", "4"]],
  ["Total / 44.00 / Total savings / 3.00", "44", ["3"]],
  ["Total 50.00 / Discount 6.00 / Total 44.00", "44", ["6"]],
  ["Total excl. VAT 40.00 / Total VAT 4.00 / Total incl. VAT 44.00", "44", ["40", "4"]],
  ["Total 44.00 / Tax summary / A 10% 40.00 4.00 / Total 40.00 4.00", "44", ["40", "4"]],
  ["Tea 40.00 40.00 4.00 44.00 / Total 40.00 40.00 4.00 44.00 / Amount due 44.00", "44", ["40", "4"]],
  ["Total qty 3 / TOTAL 44.00", "44", ["3"]],
  ["Nettobetrag 40,00 / zzgl. 10 % MwSt. 4,00 / Gesamtbetrag 44,00 EUR", "44", ["40", "4"]],
  ["Total HT 40,00 € / TVA 10 % 4,00 € / Total TTC 44,00 €", "44", ["40", "4"]],
  ["Base imponible 40,00 / IVA 10% 4,00 / Total a pagar 44,00", "44", ["40", "4"]],
  ["Jumlah kecil 40.00 / Cukai 4.00 / Jumlah RM44.00", "44", ["40", "4"]],
  ["小计 40.00 / 税额 4.00 / 价税合计（大写）肆拾肆元整", "44", ["40", "4"]],
];

describe.each([
  [
    "a receipt",
    receipt,
    [
      ...EITHER,
      ["Total 44.00 / Cash 50.00 / Change 6.00", "44", ["50", "6"]],
      ["Total 44.00 / Card 44.00 / Balance due 0.00", "44", ["0"]],
      ["Tea 44.00 / T0tal 44.00 / Cash 50.00 / Change 6.00", "44", ["50", "6"]],
      ["44.00 / Total 50.00 / Cash 6.00 / Change", "44", ["50", "6"]],
      ["Total 44.00 / Total 14.00 / Tunai 50.00 / Kembali 6.00", "44", ["14"]],
    ],
  ],
  [
    "a bill",
    bill,
    [
      ...EITHER,
      ["Total 100.00 / Deposit paid 56.00 / Balance due 44.00", "44", ["100", "56"]],
      ["Total 44.00 / Paid 44.00 / Amount due 0.00", "0", ["44"]],
      ["Total carried forward 30.00 / Brought forward 30.00 / Total 44.00", "44", ["30"]],
    ],
  ],
])("on %s", (_, check, documents) => {
  test.each(documents)("%j comes to %s", (source, right, wrong) => {
    expect(check(right, source).decision).toBe("PASS");
    expect(wrong.map((n) => check(n, source).decision)).toEqual(wrong.map(() => "BLOCK"));
  });

  test.each(["Total 44.00 / Total 14.00", "Tea 44.00 / Cake 3.00"])("%j is left to a person", (source) => {
    expect(check("44", source).decision).toBe("ESCALATE");
  });
});

test("a receipt's total passes before and after cash rounding, and a bill's only after", () => {
  const source = "Total 43.98 / Rounding 0.02 / Total due 44.00";
  expect(
    [receipt("43.98", source), receipt("44", source), bill("43.98", source)].map(({ decision }) => decision),
  ).toEqual(["PASS", "PASS", "BLOCK"]);
});

test("a total before its discount is blocked on a receipt, and left to a person on a bill", () => {
  const source = "Total 50.00 / Discount 6.00 / Total 44.00";
  expect([receipt("50", source).decision, bill("50", source).decision]).toEqual(["BLOCK", "ESCALATE"]);
});

test("on a bill, a total that nothing explains is a conflict", () => {
  expect(bill("91", "Total 19.00 / Amount due 91.00").decision).toBe("ESCALATE");
});

test("a finding shows the competing text, and a pass its place", () => {
  const source = "Tea 44.00 / Total 44.00 / Cash 50.00 / Change 6.00";
  expect(receipt("50", source).findings[0].expected).toBe("Total 44.00");
  expect(receipt("44", source).evidence).toEqual([{ path: "/n", start: 16, end: 21 }]);
});

test("a contract brings its own vocabulary", () => {
  const deposit = inRole({ labels: ["Kaution"], not: ["Miete"] });
  const source = "Miete 900,00 / Kaution 2.700,00";
  expect([deposit("2700", source).decision, deposit("900", source).decision]).toEqual(["PASS", "BLOCK"]);
});

test("two equal figures at the start of a row of totals are not the total", () => {
  expect(bill("50", "Total  50.00  50.00  100.00").decision).not.toBe("PASS");
});
