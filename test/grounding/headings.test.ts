import { DUE_DATE, date, INVOICE_NUMBER, ISSUE_DATE, OTHER_NUMBERS, RECEIPT_DATE } from "assay-gate";
import { describe, expect, test } from "vitest";
import * as z from "zod";
import { judgeBy } from "../support/verdicts.ts";

const check = judgeBy({
  schema: z.strictObject({ id: z.string(), issued: date(), due: date(), sold: date() }).partial(),
  rules: (rule) => [
    rule.cited("id", "id", { labels: INVOICE_NUMBER, not: OTHER_NUMBERS }),
    rule.dateInSource("issued", "issued", { role: ISSUE_DATE }),
    rule.dateInSource("due", "due", { role: DUE_DATE }),
    rule.dateInSource("sold", "sold", { role: RECEIPT_DATE }),
  ],
});
const passes = (source) => (output) => check(output, { source }).decision === "PASS";

describe.each([
  "Invoice no. 7051\nCustomer C-3\nInvoice date: 2027-01-05  Despatch date: 2027-01-04\nPayment due: 2027-02-04",
  "Rechnung Nr. 7051\nKunde C-3\nDatum: 2027-01-05\nLieferdatum: 2027-01-04\nBitte zahlen Sie bis zum 2027-02-04.",
  "Invoice no.:  7051\nCustomer:  Acme\nInvoice date:  2027-01-05\nTerms:  Due on receipt\nDelivery date:  2027-01-04\nPay:  By transfer\nDue date:  2027-02-04",
  "| Field | Value |\n|---|---|\n| Invoice date | 2027-01-05 |\n| Due date | 2027-02-04 |\n| Invoice no. 7051 | |",
  "Berlin, den 2027-01-05\nBelegnummer 7051\nKundennummer C-3\nZahlbar ohne Abzug bis 2027-02-04",
  "Facture du 2027-01-05\nNuméro : 7051\nLivraison C-3 du 2027-01-04\nRèglement par virement au 2027-02-04",
  "Invoice #   Date   Customer #   Ship date   Due date\n7051   2027-01-05   C-3   2027-01-04   2027-02-04",
  "| Customer | Ship date | Due | Date | Invoice no. |\n|---|---|---|---|---|\n| C-3 | 2027-01-04 | 2027-02-04 | 2027-01-05 | 7051 |",
  "Customer\tShip date\tDue\tDate\tInvoice no.\r\nC-3\t2027-01-04\t2027-02-04\t2027-01-05\t7051",
])("%j", (source) => {
  test("gives its number and dates their roles", () => {
    expect(check({ id: "7051", issued: "2027-01-05", due: "2027-02-04" }, { source }).findings).toEqual([]);
  });

  test.each([{ id: "C-3" }, { issued: "2027-01-04" }, { issued: "2027-02-04" }, { due: "2027-01-05" }])(
    "stops %j",
    (output) => expect(passes(source)(output)).toBe(false),
  );
});

test("a receipt's date is not that of a deadline on it", () => {
  const dates = ["2027-01-05", "2027-01-12", "2027-06-30"].map((sold) => ({ sold }));
  const source = "2027-01-05 19:42\nExchange by 2027-01-12\nCashier:  Anna\nPoints expire:  2027-06-30";
  expect(dates.map(passes(source))).toEqual([true, false, false]);
});

test.each(["Expiry 12/28\n", "Expiry: 12/28  Date: ", "Points never expire!\n"])("but it may follow %j", (before) => {
  expect(passes(`${before}2027-01-05`)({ sold: "2027-01-05" })).toBe(true);
});
