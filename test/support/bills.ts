import { judge } from "assay-gate";
import bill from "../../contracts/bill.ts";

const EMPTY = Object.fromEntries(
  ["vendor", "number", "date", "dueDate", "currency", "subtotal", "tax", "total", "amountDue"].map((key) => [
    key,
    null,
  ]),
);

export const judgeBillAsIs = (source, fields, locale?) =>
  judge(bill, { output: { ...EMPTY, ...fields }, source, context: { locale } });

/** Judges some fields of a bill. In a text, " / " stands for a line break. */
export const judgeBill = (source, fields, locale?) =>
  judgeBillAsIs(typeof source === "string" ? source.replaceAll(" / ", "\n") : source, fields, locale);

/** The decision for each value of one field. */
export const decisionsFor = (source, field, values, locale?) =>
  values.map((value) => judgeBill(source, { [field]: value }, locale).decision);

export const stopping = ({ findings }) => findings.filter(({ severity }) => severity !== "warn");
