import { canonicalIdentifier } from "../../../src/values/identifier.ts";
import type { Random } from "../../lib/traffic.ts";
import { Head } from "./head.ts";
import { writeInvoice, writeNote } from "./invoice.ts";
import { writeReceipt, writeTicket } from "./receipt.ts";
import type { Sheet } from "./sheet.ts";
import { Sums } from "./sums.ts";
import { type Style, Writer } from "./writer.ts";

function kindFor(draw: number): (writer: Writer, head: Head, sums: Sums) => void {
  if (draw < 0.04) return writeTicket;
  if (draw < 0.2) return writeNote;
  if (draw < 0.65) return writeReceipt;
  return writeInvoice;
}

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
  const write = kindFor(random());
  write(writer, head, sums);
  return sheetOf(writer, head, sums);
}

/** A bill that does not settle its total: it breaks off before it, or gives two that nothing explains. */
export function inventUnclearBill(random: Random): Sheet {
  const writer = new Writer(random, { unknown: 0 });
  const head = new Head(writer);
  const sums = new Sums(writer);
  head.ofInvoice();
  const way = writer.pick(["items", "carried", "carried", "subtotal", "conflict", "conflict"]);
  if (way !== "conflict" || writer.chance(0.3)) {
    sums.items(writer.between(way === "items" ? 2 : 1, 3), writer.chance(0.5));
  }
  sums.newBlock();
  if (way === "carried") {
    for (let count = writer.between(1, 2); count > 0; count--) sums.line(sums.sum, "total", "aside");
  } else if (way === "subtotal") {
    sums.subtotal();
    sums.addTax();
  } else if (way === "conflict") {
    sums.line(writer.between(500, 90_000), "total");
    sums.line(writer.between(500, 90_000), writer.pick(["total", "due", "final"]));
  }
  return sheetOf(writer, head, sums);
}
