import type { Head } from "./head.ts";
import type { Sums } from "./sums.ts";
import type { Writer } from "./writer.ts";

function pay(writer: Writer, sums: Sums): void {
  const { sum } = sums;
  const sign = writer.chance(0.1) ? -1 : 1;
  const way = writer.pick(["none", "card", "card", "card", "cash", "cash", "cash", "split"]);
  const tender = (cents: number): void => {
    if (writer.chance(0.1)) sums.line(sign * cents, "total", "tendered");
    else sums.line(sign * cents, "tendered");
  };
  if (way === "card") tender(sum);
  if (way === "split") {
    const quarter = Math.floor(sum / 4);
    for (const part of [quarter, sum - quarter]) sums.line(sign * part, "tendered");
  }
  if (way === "cash") {
    const note = writer.pick([100, 500, 1_000, 2_000, 5_000, 10_000]);
    const cash = Math.ceil((sum + 1) / note) * note;
    tender(cash);
    sums.line(cash - sum, "change");
  }
  if (way !== "card") return;
  if (writer.chance(0.25)) sums.line(0, "change");
  else if (writer.chance(0.15)) {
    sums.line(0, writer.pick(["due", "due", "amount"]));
    sums.truth.amountDue = [0];
  }
  if (writer.chance(0.25)) {
    sums.newBlock([writer.label(writer.word(writer.pick(["amount", "total"]))), sums.money(sum)]);
  }
}

function afterword(writer: Writer, sums: Sums, paid: number): void {
  if (writer.chance(0.2)) {
    sums.newBlock();
    const words = writer.chance(0.5) ? [writer.word("total"), writer.word("aside")] : [writer.word("aside")];
    sums.row(Math.round(paid * writer.pick([0.1, 0.3, 2.7])), ...words);
  }
  if (writer.unknown > 0 && writer.chance(0.15)) {
    sums.newBlock([writer.nonsense(3), sums.money(writer.between(1, 500) * 100)]);
  }
  if (!writer.knows("tip") || !writer.knows("breakdown") || !writer.chance(0.1)) return;
  sums.newBlock([writer.cased(writer.word("breakdown"))]);
  for (const rate of [15, 18, 20].slice(writer.between(0, 2))) {
    const tip = Math.round((paid * rate) / 100);
    const total = writer.chance(0.6) ? ` ${writer.word("total")} ${sums.money(paid + tip)}` : "";
    sums.blocks.at(-1)?.push([`${rate}% ${writer.word("tip")} ${sums.money(tip)}${total}`]);
  }
}

function writeTotal(writer: Writer, sums: Sums, isTaxAdded: boolean): void {
  // Some tills call it a subtotal, and go straight on to the payment.
  const isMisnamed = !isTaxAdded && sums.truth.subtotal.length === 0 && writer.chance(0.12);
  const name = writer.pick([
    "total",
    "total",
    "total",
    "total",
    "total",
    "total",
    "final",
    "due",
    "due",
    "amount",
    "net",
  ] as const);
  const knownName = name === "net" && !writer.knows("net") ? "total" : name;
  sums.total(isMisnamed ? "subtotal" : knownName);
  if (isMisnamed) sums.truth.subtotal.push(sums.sum);
  if (writer.chance(0.08)) sums.line(sums.sum, writer.pick(["final", "due"]));
}

function roundOrTip(writer: Writer, sums: Sums): void {
  const total = sums.sum;
  if (total % 5 !== 0 && writer.knows("rounding") && writer.chance(0.25)) {
    sums.sum = Math.round(total / 5) * 5;
    sums.line(sums.sum - total, "rounding");
    if (writer.chance(0.8)) sums.total(writer.pick(["total", "final", "due"]));
    else sums.truth.total.push(sums.sum);
  } else if (writer.knows("rounding") && writer.chance(0.08)) {
    sums.line(0, "rounding");
    if (writer.chance(0.7)) sums.total(writer.pick(["total", "final"]));
  } else if (writer.knows("tip") && writer.chance(0.08)) {
    const tip = Math.round(total * 0.15);
    sums.line(tip, "tip");
    sums.sum += tip;
    sums.total(writer.pick(["total", "final"]));
  }
}

/** A till's slip, with tax added at the end or held in the prices. */
export function writeReceipt(writer: Writer, head: Head, sums: Sums): void {
  head.ofReceipt();
  sums.items(writer.pick([1, 1, 2, 2, 3, 3, 4, 5, 7, 12]), writer.chance(0.25));
  if (writer.chance(0.12)) sums.hideItems();
  sums.newBlock();
  const tax = writer.pick(["added", "added", "included", "included", "none"]);
  const hasDiscount = writer.chance(0.15);
  if (writer.chance(0.06)) {
    sums.row(sums.sum, writer.word("total"), writer.word("quantity"), String(writer.between(1, 9)));
  }
  if (writer.chance(tax === "added" ? 0.85 : 0.2)) sums.subtotal();
  else if (writer.chance(hasDiscount || tax === "added" ? 0.5 : 0)) {
    sums.line(sums.sum, "total");
    sums.truth.subtotal.push(sums.sum);
  }
  if (hasDiscount) sums.discount();
  if (hasDiscount && writer.chance(0.3)) sums.subtotal();
  if (writer.chance(0.1)) sums.addCharge();
  if (tax === "added") sums.addTax();
  writeTotal(writer, sums, tax === "added");
  const total = sums.sum;
  roundOrTip(writer, sums);
  const paid = sums.sum;
  const writeIncludedTax = (): void => {
    sums.sum = total;
    if (tax === "included") sums.includedTax();
    sums.sum = paid;
  };
  const isTaxFirst = writer.chance(0.35);
  if (isTaxFirst) {
    writeIncludedTax();
    sums.newBlock();
  }
  pay(writer, sums);
  if (!isTaxFirst) writeIncludedTax();
  afterword(writer, sums, paid);
}

/** A toll, a fare or a card slip: one amount, under any name. */
export function writeTicket(writer: Writer, head: Head, sums: Sums): void {
  head.ofReceipt();
  sums.sum = writer.between(10, 4_000) * 10;
  sums.newBlock();
  sums.row(
    sums.sum,
    writer.pick([writer.nonsense(), writer.word("amount"), writer.word("tendered"), writer.word("charge")]),
  );
  if (writer.chance(0.4)) sums.row(sums.sum, writer.nonsense());
  sums.truth.total = [sums.sum];
  sums.truth.amountDue = [sums.sum];
}
