import { canonicalIdentifier } from "../../../src/values/identifier.ts";
import type { Random } from "../../lib/traffic.ts";
import { Head } from "./head.ts";
import { writeInvoice } from "./invoice.ts";
import { writeReceipt } from "./receipt.ts";
import type { Sheet } from "./sheet.ts";
import { Sums } from "./sums.ts";
import { type Style, Writer } from "./writer.ts";

function sheetOf(writer: Writer, head: Head, sums: Sums): Sheet {
  const values = (cents: number[]): string[] => [...new Set(cents.map((each) => writer.value(each)))];
  const { total, amountDue, subtotal, tax } = sums.truth;
  return {
    blocks: [...head.blocks, ...sums.blocks, ...head.foot].filter(({ length }) => length > 0),
    truth: {
      ...head.truth,
      number: head.truth.number.map(canonicalIdentifier),
      total: values(total),
      amountDue: values(amountDue),
      subtotal: values(subtotal),
      tax: values(tax),
    },
    amounts: values(sums.printed),
    charge: sums.charge,
    locale: writer.locale,
    currency: writer.currency,
  };
}

/** A receipt or an invoice. The same random numbers give the same one. */
export function inventBill(random: Random, style: Style = {}): Sheet {
  const writer = new Writer(random, style);
  const head = new Head(writer);
  const sums = new Sums(writer);
  (writer.chance(0.55) ? writeReceipt : writeInvoice)(writer, head, sums);
  return sheetOf(writer, head, sums);
}

/** A bill that does not settle its total: it breaks off before it, or gives two that nothing explains. */
export function inventUnclearBill(random: Random): Sheet {
  const writer = new Writer(random, { unknown: 0 });
  const head = new Head(writer);
  const sums = new Sums(writer);
  head.ofInvoice();
  const way = writer.pick(["items", "carried", "subtotal", "conflict", "conflict"]);
  if (way !== "conflict" || writer.chance(0.3)) sums.items(writer.between(way === "items" ? 2 : 1, 5), writer.chance(0.5));
  sums.newBlock();
  if (way === "carried") sums.row(sums.sum, writer.word("total"), writer.word("aside"));
  if (way === "subtotal") sums.subtotal();
  if (way === "subtotal") sums.addTax();
  if (way === "conflict") sums.line(writer.between(500, 90_000), "total");
  if (way === "conflict") sums.line(writer.between(500, 90_000), writer.pick(["total", "due", "final"]));
  return sheetOf(writer, head, sums);
}
