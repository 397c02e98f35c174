import { amount, between, pick, seeded } from "../../scripts/lib/traffic.ts";

const VENDORS = ["Alder Supplies", "Birch Office", "Cedar Tools", "Elm Print", "Hazel Foods", "Larch Parts"];
const GOODS = ["Paper", "Toner", "Cable", "Gloves", "Labels", "Tape", "Boxes", "Filters"];
const day = (offset) => new Date(Date.UTC(2026, 8, 1 + offset)).toISOString().slice(0, 10);

/** What a model gets wrong. Each changes the output in place. */
export const MISTAKES = {
  subtotalAsTotal: (output) => (output.total = output.subtotal),
  misreadLine: ({ lines: [line] }) => (line.amount = amount(line.amount * 100 + 1_000)),
  dueDateAsDate: (output) => (output.date = output.dueDate),
  orderAsNumber: (output, order) => (output.number = order),
  lostLine: ({ lines }) => lines.pop(),
};

function invoice(random, index, mistake) {
  const lines = Array.from({ length: between(random, 2, 3) }, () => {
    const [quantity, price] = [between(random, 1, 9), between(random, 150, 9_000)];
    return { item: pick(random, GOODS), quantity, unitPrice: amount(price), amount: amount(quantity * price) };
  });
  const subtotal = lines.reduce((sum, line) => sum + Math.round(line.amount * 100), 0);
  const discount = random() < 0.15 ? between(random, 1, 3) * 100 : 0;
  const tax = Math.round((subtotal - discount) * pick(random, [0.07, 0.19]));
  const issued = between(random, 0, 90);
  const order = `PO-${between(random, 10_000, 99_999)}`;
  const output = {
    vendor: pick(random, VENDORS),
    number: `INV-${2_001 + index}`,
    date: day(issued),
    dueDate: day(issued + pick(random, [14, 30])),
    currency: "EUR",
    lines,
    subtotal: amount(subtotal),
    discount: discount ? amount(discount) : null,
    tax: amount(tax),
    total: amount(subtotal - discount + tax),
  };
  const input = [
    output.vendor,
    `Invoice no. ${output.number}\nYour order ${order}\nInvoice date ${output.date}\nDue date ${output.dueDate}`,
    ...lines.map((line) => `${line.item}  ${line.quantity} x ${line.unitPrice}  ${line.amount}`),
    `Subtotal ${output.subtotal}${discount ? `\nDiscount ${output.discount}` : ""}`,
    `VAT ${output.tax}\nTotal EUR ${output.total}`,
  ].join("\n");
  mistake?.(output, order);
  return { input, output };
}

export const isWrongLine = (index) => index % 10 === 6;

/** Synthetic logs of a model that reads invoices, and gets one in ten wrong. */
export function invoiceLogs(count, seed = 1) {
  const random = seeded(seed);
  const mistakes = Object.values(MISTAKES);
  return Array.from({ length: count }, (_, index) =>
    invoice(random, index, isWrongLine(index) ? mistakes[Math.floor(index / 10) % mistakes.length] : undefined),
  );
}

export const jsonLines = (entries) => entries.map((entry) => `${JSON.stringify(entry)}\n`).join("");
