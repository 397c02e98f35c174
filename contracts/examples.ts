// The request that the playground starts with, for each shipped contract.

export const anyJsonExample = { output: '{"ticket": 7}' };

export const billExample = {
  output: {
    vendor: "Northfield Fixings Ltd",
    number: "NF-501",
    date: "2026-11-16",
    dueDate: "2026-12-16",
    currency: "GBP",
    subtotal: "710.00",
    tax: "142.00",
    total: "852.00",
    amountDue: "652.00",
  },
  source:
    "Northfield Fixings Ltd\nInvoice no. NF-501\nCustomer no. 207733\nInvoice date 16 Nov 2026\nDue date 16 Dec 2026\nHex bolts 600 0.35 210.00\nBrackets 40 12.50 500.00\nSubtotal 710.00\nVAT 20% 142.00\nTotal 852.00\nDeposit -200.00\nAmount due £652.00",
};

export const eInvoiceExample = {
  output: {
    number: "2026-88",
    typeCode: "380",
    currency: "EUR",
    issueDate: "2026-11-02",
    dueDate: "2026-12-02",
    lines: [
      {
        quantity: "3",
        unitPrice: "40",
        baseQuantity: null,
        netAmount: "115.00",
        allowances: [{ amount: "5" }],
        charges: [],
      },
    ],
    allowances: [{ amount: "20" }],
    charges: [{ amount: "5" }],
    vat: [{ rate: "19", taxable: "100.00", tax: "19.00" }],
    totals: {
      lineTotal: "115.00",
      taxExclusive: "100.00",
      taxTotal: "19.00",
      taxInclusive: "119.00",
      prepaid: "50",
      rounding: null,
      payable: "69.00",
    },
  },
};

export const financialFiguresExample = {
  output: { metric: "revenue", figures: [{ year: 2026, value: "9250", scale: "thousands" }] },
  source:
    "Statement of income\n(in thousands, except per share data)\n\n| | 2026 | 2025 |\n|---|---|---|\n| Product revenue | 8,100 | 7,200 |\n| Service revenue | 1,150 | 900 |\n| Total revenue | 9,250 | 8,100 |\n| Net income (loss) | 410 | (3,178) |",
  context: { locale: "en-US" },
};

export const invoiceExample = {
  output: {
    version: "invoice_extract_v1",
    status: "ready",
    invoice_id: "B-2210",
    po_id: "PO-4410",
    total: "640.00",
    currency: "USD",
    evidence: "Bill no. B-2210 for order PO-4410\nSubtotal $600.00\nShipping $40.00\nAmount due $640.00",
  },
  source: "Bill no. B-2210 for order PO-4410\nSubtotal $600.00\nShipping $40.00\nAmount due $640.00",
  context: { actor: "clerk-1" },
};

export const invoiceLinesExample = {
  output: {
    number: { value: "NF-501", quote: "Invoice NF-501" },
    orderId: { value: "SO-7720", quote: "Your order: SO-7720" },
    supplierId: { value: "GB123456789", quote: "VAT no. GB 123456789" },
    issueDate: { value: "2026-11-16", quote: "Invoice date: 16 November 2026" },
    dueDate: { value: "2026-12-16", quote: "Due date: 16/12/2026" },
    currency: "GBP",
    lines: [
      {
        sku: "BLT-M8",
        quantity: 600,
        unitPrice: "0.35",
        amount: "210.00",
        quote: "BLT-M8  Hex bolt  600  0.35  210.00",
      },
      {
        sku: "BRK-40",
        quantity: 40,
        unitPrice: "12.50",
        amount: "500.00",
        quote: "BRK-40  Angle bracket  40  12.50  500.00",
      },
    ],
    subtotal: { value: "710.00", quote: "Subtotal 710.00" },
    tax: { value: "142.00", quote: "VAT 20% 142.00" },
    total: { value: "852.00", quote: "Total due £852.00" },
  },
  source:
    "Northfield Fixings Ltd, VAT no. GB 123456789\nInvoice NF-501\nYour order: SO-7720\nInvoice date: 16 November 2026\nDue date: 16/12/2026\nItem  Description  Qty  Unit price  Amount\nBLT-M8  Hex bolt  600  0.35  210.00\nBRK-40  Angle bracket  40  12.50  500.00\nSubtotal 710.00\nVAT 20% 142.00\nTotal due £852.00",
  context: { actor: "clerk-1", locale: "en-GB" },
};

export const receiptExample = {
  output: { total: "15.95", currency: "GBP", date: "2026-03-04" },
  source:
    "CORNER CAFE\n04/03/2026 12:41\n2 Flat white 7.60\n1 Soup 6.90\nSubtotal 14.50\nService 10% 1.45\nTotal £15.95\nCash 20.00\nChange 4.05",
  context: { locale: "en-GB" },
};

export const refundExample = {
  output: { orderId: "ORD-1001", refundAmount: "25.00", reason: "damaged" },
  context: { actor: "customer-1", requestId: "request-1" },
};

export const reimbursementExample = {
  output: {
    decision: "APPROVE",
    approvedAmount: "245.50",
    currency: "USD",
    lineItems: [
      { category: "TRAVEL", amount: "200.00" },
      { category: "MEAL", amount: "45.50" },
    ],
    confidence: 0.87,
    policyRefs: ["POL-TRAVEL"],
  },
  context: { employeeId: "E-17", claimId: "C-1", grade: "JUNIOR", remainingBudget: "1000.00", budgetCurrency: "USD" },
};

export const triageExample = {
  output: { category: "billing", urgency: "medium", evidence: ["charged twice for March - please"], needsHuman: false },
  source: "Hello, I was charged twice for March – please look into it.\nMy card ends in 4417.",
};

export const airlineAgentExample = {
  messages: [
    { role: "user", content: "Cancel INSURED, I am ill." },
    {
      role: "assistant",
      content: null,
      tool_calls: [
        {
          id: "call_1",
          type: "function",
          function: { name: "cancel_reservation", arguments: '{"reservation_id": "INSURED"}' },
        },
      ],
    },
  ],
  context: { userId: "traveller-1" },
};
