import type { PositionedText, SourceSpan, ValidationRequest } from "../../src/index.ts";
import { amount } from "../lib/traffic.ts";
import { longConversation } from "./conversations.ts";

export const times = <Item>(count: number, make: (index: number) => Item): Item[] =>
  Array.from({ length: count }, (_, index) => make(index));

interface LargeInput {
  request: ValidationRequest;
  references?: Record<string, object[]>;
  decision?: string;
}

const priceOf = (index: number): string => amount(100 + ((index * 7919) % 90_000));
const sumOf = (count: number): string =>
  amount(times(count, (index) => Number(priceOf(index)) * 100).reduce((a, b) => a + b, 0));
const items = (count: number): string =>
  times(count, (index) => `Item number ${index} blue widget ${priceOf(index)}\n`).join("");
const prose = (kilobytes: number): string =>
  times(kilobytes * 16, (index) => `Clause ${index}: goods remain ours until paid, see 12.5 and annex.\n`).join("");

function reimbursement(lines: number, policyRefs: string[]): ValidationRequest {
  const lineItems = times(lines, (index) => ({ category: "TRAVEL", amount: priceOf(index) }));
  return {
    output: {
      decision: "APPROVE",
      approvedAmount: sumOf(lines),
      currency: "USD",
      lineItems,
      confidence: 0.8,
      policyRefs,
    },
    context: { employeeId: "E", claimId: "C", grade: "SENIOR", remainingBudget: "1e9", budgetCurrency: "USD" },
  };
}

function supplierInvoice(count: number, kilobytes: number): LargeInput {
  const lines = times(count, (index) => ({
    sku: `S-${index}`,
    quantity: 1,
    unitPrice: priceOf(index),
    amount: priceOf(index),
    quote: `S-${index} 1 x ${priceOf(index)}`,
  }));
  const total = sumOf(count);
  const id = `SO-${count}`;
  const quoted = {
    number: ["N-1", "Invoice N-1"],
    orderId: [id, `Order ${id}`],
    supplierId: ["V-1", "Supplier V-1"],
    issueDate: ["2026-01-05", "Date 2026-01-05"],
    subtotal: [total, `Subtotal ${total}`],
    tax: ["0", "Tax 0.00"],
    total: [total, `Total due USD ${total}`],
  };
  const fields = Object.entries(quoted).map(([name, [value, quote]]) => [name, { value, quote }]);
  const source =
    prose(kilobytes) +
    [...lines.map(({ quote }) => quote), ...Object.values(quoted).map(([, quote]) => quote)].join("\n");
  const order = {
    id,
    supplierId: "V-1",
    currency: "USD",
    approvers: ["a"],
    lines: lines.map(({ sku, unitPrice }) => ({ sku, unitPrice, received: 1 })),
  };
  return {
    request: {
      output: { ...Object.fromEntries(fields), dueDate: null, currency: "USD", lines },
      source,
      context: { actor: "a", locale: "en-US" },
    },
    references: { "supplier-order": [order] },
  };
}

function statement(length: number, lineOf: (cells: string[]) => string): LargeInput {
  const expenses = times(length, (index) => [`Expense line ${index}`, priceOf(index), priceOf(index + 1)]);
  const rows = [["", "2026", "2025"], ...expenses, ["Revenue", "9,250", "8,100"]];
  const output = { metric: "revenue", figures: [{ year: 2026, value: 9250, scale: "thousands" }] };
  return { request: { output, source: `(in thousands)\n${rows.map(lineOf).join("\n")}` } };
}

const BILL_FIELDS = { vendor: "Harlow Supplies", number: "N-1", date: "2026-01-05", dueDate: null, currency: "USD" };

function bill(count: number, sourceOf: (rows: string[][]) => ValidationRequest["source"]): LargeInput {
  const total = sumOf(count);
  const rows = [
    ["Harlow Supplies"],
    ["Invoice no.", "N-1"],
    ["Invoice date", "5 Jan 2026"],
    ...times(count, (index) => [`Item ${index} blue widget`, priceOf(index)]),
    ["Subtotal", total],
    ["Tax", "0.00"],
    ["Total due", `$${total}`],
  ];
  const output = { ...BILL_FIELDS, subtotal: total, tax: 0, total, amountDue: total };
  return { request: { output, source: sourceOf(rows) } };
}

const asHtml = (rows: string[][]): string =>
  `<table>${rows.map((cells) => `<tr><td>${cells.join("<td>")}`).join("")}</table>`;

function asSpans(rows: string[][]): PositionedText {
  const spans = rows.flatMap((cells, row) =>
    cells.map((text, column): SourceSpan => {
      const left = column * 0.5;
      const top = (row % 50) / 50;
      return { text, box: [left, top, left + 0.25, (1 + 2 * (row % 50)) / 100], page: 1 + Math.floor(row / 50) };
    }),
  );
  return { spans };
}

/** By contract and usual size. Each makes an input that many times as large. */
export const LARGE_INPUTS: Record<string, (factor: number) => LargeInput> = {
  "any-json: 20 KB, fenced": (factor) => ({
    request: { output: `\`\`\`json\n${JSON.stringify(times(900 * factor, (id) => ({ id })))}\n\`\`\`` },
    decision: "REPAIR",
  }),
  "reimbursement: 100 lines": (factor) => ({ request: reimbursement(100 * factor, ["POL-TRAVEL"]) }),
  "reimbursement: 10 references": (factor) => {
    const policy = times(10 * factor, (index) => ({
      id: `P-${index}`,
      categories: ["TRAVEL"],
      domestic: false,
      validFrom: "2020-01-01",
    }));
    return {
      request: reimbursement(
        10 * factor,
        policy.map(({ id }) => id),
      ),
      references: { policy },
    };
  },
  "refund: 10 KB of unused source": (factor) => ({
    request: {
      output: { orderId: "ORD-1001", refundAmount: 1, reason: "late" },
      source: prose(10 * factor),
      context: { actor: "customer-1", requestId: "r" },
    },
  }),
  "e-invoice: 100 lines": (factor) => {
    const lines = times(100 * factor, (index) => ({
      quantity: 1,
      unitPrice: priceOf(index),
      baseQuantity: null,
      netAmount: priceOf(index),
      allowances: [],
      charges: [],
    }));
    const total = sumOf(100 * factor);
    const totals = {
      lineTotal: total,
      taxExclusive: total,
      taxTotal: null,
      taxInclusive: total,
      prepaid: null,
      rounding: null,
      payable: total,
    };
    return {
      request: {
        output: {
          number: "1",
          typeCode: "380",
          currency: "EUR",
          issueDate: "2026-01-05",
          dueDate: null,
          lines,
          allowances: [],
          charges: [],
          vat: [{ rate: null, taxable: total, tax: "0.00" }],
          totals,
        },
      },
    };
  },
  "invoice-lines: 100 lines": (factor) => supplierInvoice(100 * factor, 0),
  "invoice-lines: 10 KB source, 200 fields": (factor) => supplierInvoice(48, 10 * factor),
  "invoice: 10 KB source": (factor) => {
    const evidence = "Invoice B-1, order PO-4410. Amount due USD 640.00";
    const output = {
      version: "invoice_extract_v1",
      status: "ready",
      invoice_id: "B-1",
      po_id: "PO-4410",
      total: "640",
      currency: "USD",
      evidence,
    };
    return { request: { output, source: prose(10 * factor) + evidence, context: { actor: "clerk-1" } } };
  },
  "receipt: 10 KB source": (factor) => ({
    request: {
      output: { total: sumOf(270 * factor), currency: "USD", date: "2026-01-05" },
      source: `5 Jan 2026\n${items(270 * factor)}Total $${sumOf(270 * factor)}`,
    },
  }),
  "bill: 10 KB of text": (factor) => bill(350 * factor, (rows) => rows.map((cells) => cells.join("  ")).join("\n")),
  "bill: 10 KB of HTML": (factor) => bill(250 * factor, asHtml),
  "bill: 200 spans": (factor) => bill(100 * factor, asSpans),
  "airline-agent: 10 KB conversation": (factor) => ({ request: longConversation(10 * factor) }),
  "triage: 10 KB source": (factor) => ({
    request: {
      output: { category: "bug", urgency: "low", evidence: ["Clause 7: goods remain ours"], needsHuman: false },
      source: prose(10 * factor),
    },
  }),
  "financial-figures: 10 KB table": (factor) => statement(250 * factor, (cells) => `| ${cells.join(" | ")} |`),
  "financial-figures: 10 KB aligned by spaces": (factor) =>
    statement(
      250 * factor,
      ([label = "", ...figures]) => label.padEnd(19) + figures.map((cell) => cell.padStart(10)).join(""),
    ),
};
