// Synthetic invoices, as a scanner would give them.
import type { SourceSpan, ValidationRequest } from "../../src/index.ts";
import { total } from "../../src/values/collections.ts";

/** A text, where it starts across the page or, if negative, where it ends, and how many times the usual size it has. */
type Cell = [text: string, across: number, size?: number];

const LETTER_WIDTH = 0.0115;
const LINE_HEIGHT = 0.016;
const LINE_STEP = 0.024;

function scanned(...pages: Cell[][][]): { spans: SourceSpan[] } {
  const spanOf = ([text, across, size = 1]: Cell, line: number, page: number): SourceSpan => {
    const width = text.length * LETTER_WIDTH * size;
    const left = across < 0 ? -across - width : across;
    const top = 0.04 + line * LINE_STEP;
    return { text, page: page + 1, box: [left, top, left + width, top + LINE_HEIGHT * size] };
  };
  return {
    spans: pages.flatMap((lines, page) =>
      lines.flatMap((cells, line) => cells.map((cell) => spanOf(cell, line, page))),
    ),
  };
}

const printed = (amount: number): string => amount.toLocaleString("en-GB", { minimumFractionDigits: 2 });
const sumLine = (label: string, amount: string): Cell[] => [
  [label, 0.55],
  [amount, -0.93],
];

const ITEMS = [
  { sku: "BLT-M8", name: "Hex bolt M8", quantity: 600, unitPrice: 0.35 },
  { sku: "BRK-40", name: "Angle bracket", quantity: 40, unitPrice: 12.5 },
  { sku: "PNL-2M", name: "Steel panel 2 m", quantity: 6, unitPrice: 148 },
].map((item) => ({ ...item, amount: item.quantity * item.unitPrice }));

const TABLE: Cell[][] = [
  [
    ["Item", 0.07],
    ["Description", 0.2],
    ["Qty", -0.56],
    ["Unit price", -0.75],
    ["Amount", -0.93],
  ],
  ...ITEMS.map(({ sku, name, quantity, unitPrice, amount }): Cell[] => [
    [sku, 0.07],
    [name, 0.2],
    [String(quantity), -0.56],
    [printed(unitPrice), -0.75],
    [printed(amount), -0.93],
  ]),
];
const NET = total(ITEMS.map(({ amount }) => amount));

/** Two pages with line items, and a tax that is too high to pass unseen. */
export function overtaxedInvoice(): ValidationRequest {
  const tax = NET * 0.3;
  const source = scanned(
    [
      [["Northfield Fixings Ltd", 0.07, 1.5]],
      [],
      [
        ["14 Foundry Lane, Leeds", 0.07],
        ["Invoice NF-517", -0.93],
      ],
      [
        ["VAT no. GB123456789", 0.07],
        ["Invoice date: 16 November 2026", -0.93],
      ],
      [
        ["Your order: SO-7720", 0.07],
        ["Due date: 16 December 2026", -0.93],
      ],
      [],
      ...TABLE,
      [],
      sumLine("Subtotal", printed(NET)),
      sumLine("VAT 30%", printed(tax)),
      sumLine("Total due", `£${printed(NET + tax)}`),
    ],
    [[["Terms", 0.07, 1.3]], [], [["Goods remain ours until they are paid for in full.", 0.07]]],
  );
  const output = {
    number: { value: "NF-517", quote: "Invoice NF-517" },
    orderId: { value: "SO-7720", quote: "Your order: SO-7720" },
    supplierId: { value: "GB123456789", quote: "VAT no. GB123456789" },
    issueDate: { value: "2026-11-16", quote: "Invoice date: 16 November 2026" },
    dueDate: { value: "2026-12-16", quote: "Due date: 16 December 2026" },
    currency: "GBP",
    lines: ITEMS.map(({ sku, name, quantity, unitPrice, amount }) => ({
      sku,
      quantity,
      unitPrice: unitPrice.toFixed(2),
      amount: amount.toFixed(2),
      quote: [sku, name, quantity, printed(unitPrice), printed(amount)].join(" "),
    })),
    subtotal: { value: NET.toFixed(2), quote: `Subtotal ${printed(NET)}` },
    tax: { value: tax.toFixed(2), quote: `VAT 30% ${printed(tax)}` },
    total: { value: (NET + tax).toFixed(2), quote: `Total due £${printed(NET + tax)}` },
  };
  return { output, source, context: { actor: "clerk-1", locale: "en-GB" } };
}

/** The model has taken the customer's number for the bill's. */
export function billWithWrongNumber(vendor: string, number: string): ValidationRequest {
  const tax = NET * 0.2;
  const source = scanned([
    [[vendor, 0.07, 1.5]],
    [],
    [
      ["Unit 4, Canal Wharf, Bristol", 0.07],
      [`Invoice no. ${number}`, -0.93],
    ],
    [
      ["Customer no. 207733", 0.07],
      ["Invoice date 3 Dec 2026", -0.93],
    ],
    [["Due date 2 Jan 2027", -0.93]],
    [],
    ...TABLE,
    [],
    sumLine("Subtotal", printed(NET)),
    sumLine("VAT 20%", printed(tax)),
    sumLine("Total", `£${printed(NET + tax)}`),
  ]);
  const gross = (NET + tax).toFixed(2);
  const dates = { date: "2026-12-03", dueDate: "2027-01-02" };
  const sums = { currency: "GBP", subtotal: NET.toFixed(2), tax: tax.toFixed(2), total: gross, amountDue: gross };
  return { output: { vendor, number: "207733", ...dates, ...sums }, source };
}

/** In plain text. `read` is what the model made of it, where that is not what it says. */
export function textInvoice(number: string, order: string, due: number, read: object = {}): ValidationRequest {
  const lines = [
    `Invoice no. ${number} for order ${order}`,
    `Subtotal      $${printed(due - 40)}`,
    "Shipping      $40.00",
    `Amount due    $${printed(due)}`,
  ];
  const source = [
    "HARBOUR OFFICE SUPPLY",
    "220 Pier Road, Portland",
    "",
    ...lines,
    "",
    "Thank you for your order.",
  ].join("\n");
  const values = {
    invoice_id: number,
    po_id: order,
    total: due.toFixed(2),
    currency: "USD",
    evidence: lines.join("\n"),
  };
  return {
    output: { version: "invoice_extract_v1", status: "ready", ...values, ...read },
    source,
    context: { actor: "clerk-1" },
  };
}
