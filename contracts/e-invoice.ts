import { currency, date, decimal, defineContract, money } from "assay-gate";
import * as z from "zod";
import { eInvoiceExample } from "./examples.ts";

const adjustments = z.array(z.strictObject({ amount: money() }));

export default defineContract({
  name: "e-invoice",
  version: 1,
  description: "The sums of an EN 16931 invoice. Rule ids are those of the standard's business rules.",
  schema: z.strictObject({
    number: z.string().min(1),
    typeCode: z.string(),
    currency: currency(),
    issueDate: date(),
    dueDate: date().nullable(),
    lines: z
      .array(
        z.strictObject({
          quantity: decimal(),
          unitPrice: decimal(),
          baseQuantity: decimal().nullable(),
          netAmount: money(),
          allowances: adjustments,
          charges: adjustments,
        }),
      )
      .min(1),
    allowances: adjustments,
    charges: adjustments,
    vat: z.array(z.strictObject({ rate: decimal().nullable(), taxable: money(), tax: money() })),
    totals: z.strictObject({
      lineTotal: money(),
      taxExclusive: money(),
      taxTotal: money().nullable(),
      taxInclusive: money(),
      prepaid: money().nullable(),
      rounding: money().nullable(),
      payable: money(),
    }),
  }),
  rules: (rule) => [
    rule.sum("BR-CO-10", "totals.lineTotal", { of: "lines[].netAmount" }),
    rule.sum("BR-CO-13", "totals.taxExclusive", {
      of: ["totals.lineTotal", "charges[].amount"],
      minus: "allowances[].amount",
    }),
    rule.sum("BR-CO-14", "totals.taxTotal", { of: "vat[].tax" }),
    rule.sum("BR-CO-15", "totals.taxInclusive", { of: ["totals.taxExclusive", "totals.taxTotal"] }),
    rule.sum("BR-CO-16", "totals.payable", { of: ["totals.taxInclusive", "totals.rounding"], minus: "totals.prepaid" }),
    rule.count("BR-CO-18", "vat[]", { min: 1 }),
    // The standard asks this of each VAT category. Lines have none here, so it is asked of all together.
    rule.sum("BR-S-08", "totals.taxExclusive", { of: "vat[].taxable", tolerance: { below: 1 } }),
    rule.check("BR-DEC", ({ value: { lines, allowances, charges, vat, totals } }) => {
      const adjusting = [...allowances, ...charges, ...lines.flatMap((line) => [...line.allowances, ...line.charges])];
      const amounts = [
        ...Object.values(totals),
        ...lines.map(({ netAmount }) => netAmount),
        ...adjusting.map(({ amount }) => amount),
        ...vat.flatMap(({ taxable, tax }) => [taxable, tax]),
      ];
      const tooFine = amounts.find((amount) => amount && !amount.round(2).eq(amount));
      return !tooFine || { message: "An amount has more than two decimal places.", actual: tooFine };
    }),
    rule.product("BR-CO-17", "vat[].tax", {
      of: ["vat[].taxable", "vat[].rate"],
      over: 100,
      round: { places: 2 },
      tolerance: { below: 1 },
    }),
    rule.required("vat-is-totalled", "totals.taxTotal", { when: rule.some("vat[]", rule.holds("vat[].tax", "!=", 0)) }),
    rule.compare("no-rate-no-vat", "vat[].tax", "=", 0, { when: rule.not(rule.present("vat[].rate")) }),
    rule.product("line-follows-from-price", "lines[].netAmount", {
      of: ["lines[].quantity", "lines[].unitPrice"],
      over: "lines[].baseQuantity",
      plus: "lines[].charges[].amount",
      minus: "lines[].allowances[].amount",
      tolerance: "0.02",
      severity: "warn",
    }),
    rule.after("due-after-issue", "dueDate", "issueDate", { severity: "warn" }),
  ],
  example: eInvoiceExample,
});
