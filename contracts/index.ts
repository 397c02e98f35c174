import airlineAgent from "./airline-agent/index.ts";
import anyJson from "./any-json.ts";
import bill from "./bill.ts";
import eInvoice from "./e-invoice.ts";
import financialFigures from "./financial-figures.ts";
import invoice from "./invoice.ts";
import invoiceLines from "./invoice-lines.ts";
import receipt from "./receipt.ts";
import refund from "./refund.ts";
import reimbursement from "./reimbursement.ts";
import triage from "./triage.ts";

export default [
  anyJson,
  invoice,
  invoiceLines,
  reimbursement,
  refund,
  triage,
  receipt,
  financialFigures,
  eInvoice,
  bill,
  airlineAgent,
];
