import type { Head } from "./head.ts";
import type { Sums } from "./sums.ts";
import type { Writer } from "./writer.ts";

/** The same sums with their labels in a row above them. */
function turnSideways(sums: Sums): void {
  const rows = sums.blocks.pop() ?? [];
  sums.newBlock(...[0, 1].map((side) => rows.map((row) => (row[side] ?? "").replace(/:$/, ""))));
}

function settle(writer: Writer, sums: Sums): void {
  const way = writer.pick(["open", "open", "open", "repeated", "repeated", "deposit", "deposit", "paid", "arrears"]);
  const total = sums.sum;
  if (way === "open") return;
  const deposit = way === "deposit" ? Math.round((total * writer.between(10, 90)) / 100) : 0;
  const paid = way === "paid" ? total : deposit;
  const arrears = way === "arrears" && writer.chance(0.8) ? writer.between(1, 3 * total) : 0;
  if (arrears) sums.line(arrears, "aside");
  if (paid || writer.chance(0.2)) {
    sums.line(writer.chance(0.5) && paid ? -paid : paid, writer.pick(["prepaid", "prepaid", "tendered"]));
  }
  const isStated = way !== "deposit" || writer.chance(0.9);
  if (isStated) sums.line(total - paid + arrears, writer.pick(["due", "due", "due", "due", "amount"]));
  sums.truth.amountDue = isStated ? [total - paid + arrears] : [];
}

function listSections(writer: Writer, sums: Sums): void {
  const sections = writer.pick([1, 1, 1, 1, 1, 2, 3]);
  const closing = writer.pick(["aside", "total"] as const);
  for (let section = 0; section < sections; section++) {
    const before = sums.sum;
    sums.items(writer.pick([1, 1, 2, 3, 4, 6, 10, 20]), writer.chance(0.85));
    if (sections === 1) break;
    sums.newBlock();
    if (closing === "aside") sums.line(sums.sum, "aside");
    else sums.row(sums.sum - before, writer.word("total"), writer.nonsense());
  }
}

/** Amounts away from the sums: the amount due again, an offer of a discount, and one of no known meaning. */
function addRemarks(writer: Writer, head: Head, sums: Sums, total: number): void {
  const [due] = sums.truth.amountDue;
  if (due !== undefined && writer.chance(0.15)) head.blocks.push([[writer.label(writer.word("due")), sums.money(due)]]);
  if (writer.chance(0.15)) {
    sums.newBlock([
      `2% ${writer.word("discount")} ${sums.money(Math.round(total * 0.02))} ${writer.nonsense()} ${sums.money(Math.round(total * 0.98))}`,
    ]);
  }
  if (writer.unknown > 0 && writer.chance(0.15)) {
    sums.newBlock([`${writer.nonsense(2)} ${sums.money(writer.between(1, 90) * 100_000)}`]);
  }
}

/** A bill to be paid, perhaps of several sections, with a deposit or after a commission. */
export function writeInvoice(writer: Writer, head: Head, sums: Sums): void {
  head.ofInvoice();
  listSections(writer, sums);
  if (writer.chance(0.12)) sums.hideItems();
  sums.newBlock();
  const tax = writer.pick(["added", "added", "added", "included", "none"]);
  const hasDiscount = writer.chance(0.2);
  const hasCharge = writer.chance(0.2);
  const chanceWithoutDiscount = tax === "added" ? 0.1 : 0;
  const callsSubtotalTotal = writer.chance(hasDiscount ? 0.35 : chanceWithoutDiscount);
  if (callsSubtotalTotal) {
    sums.line(sums.sum, "total");
    sums.truth.subtotal.push(sums.sum);
  } else if (tax === "added" || hasDiscount || hasCharge || writer.chance(0.5)) sums.subtotal();
  if (hasDiscount) sums.discount();
  if (hasCharge) sums.addCharge();
  if ((hasDiscount || hasCharge) && tax === "added" && writer.chance(0.5)) sums.subtotal();
  if (tax === "added") sums.addTax();
  const isNet = writer.knows("net") && writer.chance(hasDiscount ? 0.5 : 0.05);
  sums.total(isNet ? "net" : writer.pick(["total", "total", "total", "total", "final", "final", "due"]));
  const total = sums.sum;
  const isNamedTotal = writer.chance(0.85);
  if (isNamedTotal) settle(writer, sums);
  if (writer.chance(0.1)) turnSideways(sums);
  if (tax === "included") sums.includedTax();
  addRemarks(writer, head, sums, total);
  sums.blocks.push(...head.footer());
}

/** A few lines, as in an email: the label is nearly all that there is to go by. */
export function writeNote(writer: Writer, head: Head, sums: Sums): void {
  head.ofNote();
  sums.items(writer.between(1, 3), false);
  sums.hideItems();
  sums.newBlock();
  const extra = writer.pick(["none", "none", "none", "count", "aside", "discount", "account", "fee"]);
  if (extra === "count") {
    sums.blocks
      .at(-1)
      ?.push([writer.label(writer.word("total"), writer.word("quantity")), String(writer.between(1, 9))]);
  }
  if (extra === "discount") {
    sums.line(sums.sum, writer.pick(["total", "subtotal"]));
    sums.truth.subtotal.push(sums.sum);
    sums.discount();
  }
  sums.total(writer.pick(["total", "total", "total", "final", "due", "due"]));
  if (extra === "aside") sums.line(Math.round(sums.sum * writer.pick([0.05, 0.4, 2])), "total", "aside");
  if (extra === "fee") sums.row(writer.between(5, 50) * 100, writer.nonsense(), writer.word("charge"));
  if (extra === "account") {
    sums.newBlock([`${writer.word("due")} ${writer.nonsense(2)} ${writer.digits(writer.between(3, 8))}`]);
  }
}
