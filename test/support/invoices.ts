import { unique } from "./gate.ts";

export function newOrder(supplierId) {
  const lines = [{ sku: "BRK-40", unitPrice: "12.50", received: 1_000 }];
  return { id: `SO-${unique().slice(0, 8)}`, supplierId, currency: "GBP", approvers: ["clerk-1"], lines };
}

/** A request for `invoice-lines` whose document agrees with it. `printed` is what stands after the word "Invoice". */
export function invoiceLines({ supplierId, orderId, number, printed = number, quantity = 40, date = "2026-11-16" }) {
  const [subtotal, tax, total] = [12.5, 2.5, 15].map((each) => (each * quantity).toFixed(2));
  const quoted = (value, label, text = value) => ({ value, quote: `${label} ${text}` });
  const output = {
    supplierId: quoted(supplierId, "VAT no."),
    number: quoted(number, "Invoice", printed),
    orderId: quoted(orderId, "Your order:"),
    issueDate: quoted(date, "Invoice date:"),
    dueDate: null,
    currency: "GBP",
    lines: [
      {
        sku: "BRK-40",
        quantity,
        unitPrice: "12.50",
        amount: subtotal,
        quote: `BRK-40  Angle bracket  ${quantity}  12.50  ${subtotal}`,
      },
    ],
    subtotal: quoted(subtotal, "Subtotal"),
    tax: quoted(tax, "VAT 20%"),
    total: quoted(total, "Total due", `£${total}`),
  };
  const head = [output.supplierId, output.number, output.orderId, output.issueDate];
  const foot = [output.lines[0], output.subtotal, output.tax, output.total];
  const lines = [...head, { quote: "Item  Description  Qty  Unit price  Amount" }, ...foot];
  return { output, source: lines.map(({ quote }) => quote).join("\n"), context: { actor: "clerk-1" } };
}
