import type { Language } from "../language.ts";

export const english: Language = {
  total:
    "total, totals, ttl, tot, tl, total amount, total amt, total charged, total charges, total price, total cost, total fare, total sales, total sale, sale total, order total, bill total, check total, bill amount, bill amt, total purchase, purchase total, total value, total bill, gross, gross total, total gross, gross amount, gross amt, current charges, new charges, amount charged, fuel total, fuel sale",
  final:
    "grand total, final total, final amount, invoice total, total invoice, invoice amount, invoice value, total for this invoice, total rounded, rounded total, total amt rounded, after rounding, after adj, after adjustment, gst inclusive total, vat inclusive total, tax inclusive total, w/tax, total this invoice",
  due: "due, total due, amount due, amt due, balance due, bal due, net due, payment due, payable, to pay, to be paid, please pay, pay this amount, outstanding, amount owing, balance owing, remaining balance, new balance, you owe, balance, bal",
  amount: "amount, amt, sum, sale, purchase, fare, value",
  subtotal:
    "subtotal, subttl, subtot, subtl, stotal, net sales, taxable, taxable amount, taxable value, tax base, item total, merchandise, goods total, goods value, pretax, untaxed amount, sub",
  net: "net, nett, net total, nett total, total net, net amount, nett amount, net amt",
  excluding: "excl, excluding, excluded, exclusive, exc, ex, before, without",
  including: "incl, including, inclusive, included, inc, with, after",
  ofWhich: "includes, of which, contains",
  tax: "tax, taxes, tx, vat, gst, sst, hst, pst, qst, cgst, sgst, igst, sales tax, state tax, local tax, city tax, service tax",
  charge:
    "service, serv, srv, svc, service charge, charge, charges, chg, fee, fees, surcharge, shipping, handling, postage, delivery, freight, cash out, svchg, svcchg, svc chg, svr chg, srv chg",
  tip: "tip, tips, gratuity, grat",
  discount:
    "discount, discounts, disc, voucher, coupon, promo, rebate, commission, less, allowance, adjustment, adjustments, retainage, retention",
  rounding: "rounding, round, rnd, adj, round off, rounding adj, rounding adjustment",
  prepaid:
    "deposit, prepaid, prepayment, advance, already paid, paid to date, payments, payment received, payments received, credits, credit applied, amount applied, retainer",
  tendered:
    "cash, tend, tender, tendered, paid, payment, pay, received, accepted, card, credit, debit, visa, master, mastercard, maestro, amex, american express, discover, eftpos, paypal, contactless",
  change: "change, change due, changed, cg, cash back",
  aside:
    "qty, quantity, total item, total items, items sold, item count, number of items, saving, savings, saved, points, supplies, carried forward, brought forward, page total, page subtotal, previous, prior balance, opening balance, past due, weight, limit, due date, unit price, regular price, remaining, card balance, approx, exchange rate, late fee, year to date, minimum, gift card balance, points balance, account balance, after due date, if paid late, original invoice, original total, original amount, original price, contract total, total contract, contract sum, contract value, contract amount, previously billed, billed to date, total to date, balance forward, balance brought forward, previous balance",
  breakdown:
    "gst summary, gst summ, gst taxable, tax summary, vat summary, gst analysis, vat analysis, tax breakdown, vat breakdown, tax code, suggested tip, suggested tips, suggested gratuity, tip guide, gratuity guide, tip suggestions",
  creditNote: "credit note, credit memo, credit memorandum, credit invoice, refund receipt",
  credit:
    "total credit, credit total, credit balance, in credit, credit due, refund due, total refund, refund total, amount refunded, amount credited, total credited, in your favour, in your favor",
  issueDate:
    "invoice date, inv date, date of invoice, issue date, date of issue, date issued, issued, bill date, billing date, receipt date, statement date, document date, tax point, transaction date, date paid",
  date: "date, dated",
  dueDate:
    "due, due date, date due, due by, due on, payable by, pay by, pay before, payable before, payable until, payment by, no later than, pay until, remit until, remit by, direct debit on, debited on, collected on",
  otherDate:
    "delivery, delivered, order, ordered, po, ship, shipping, shipped, despatch, dispatch, service, supply, payment, period, arrival, departure, check in, check out, start, end, flight, printed, version, since, birth, next, contract, quote, original invoice, original invoice date, original date, previous invoice date, last invoice date, orig invoice date, next bill date, next billing date, next invoice date",
  deadline:
    "expire, expires, expired, expiry, expiration, valid until, valid till, valid thru, valid through, valid to, exchange by, return by, returns by, use by, best before, offer ends, thru",
  earlyDiscount: "discount, early payment",
  invoice: "invoice, inv, bill, tax invoice, vat invoice, credit note, credit memo, credit no, credit number",
  receipt: "receipt, rcpt, document, slip, folio",
  sale: "check, chk, ticket, transaction, trans, txn, trn, doc",
  otherNumber:
    "customer, cust, client, account, acct, delivery, delivery note, order, po, purchase order, quote, estimate, contract, vat, tax, gst, abn, ein, phone, tel, fax, mobile, iban, bank, routing, sort code, card, auth, approval, terminal, merchant, table, store, register, till, cashier, item, serial, tracking, booking, member, project, page, box, suite, zip, company, reg, registration, bill to, invoice to, period, cancels, replaces, original, previous, against, waybill, way bill, bill of lading, folio fiscal, biller, reservation, room, orig",
  number: "number, num, no, nr, nbr, id, ref, reference",
  buyer:
    "bill to, billed to, sold to, ship to, deliver to, invoice to, invoiced to, customer, client, buyer, attn, guest, patient, tenant, to",
  quantity: "qty, quantity, units, hours, hrs, count, pcs",
  unitPrice: "unit price, price, rate, unit cost, each, price each",
  negation:
    "no, not, never, without, denies, denied, deny, denying, negative for, free of, absence of, neither, nor, rules out, ruled out, don't, doesn't, didn't, isn't, wasn't, hasn't, haven't",
  negationAfter:
    "ruled out, was ruled out, is ruled out, denied, was denied, is denied, absent, is absent, not present, is not present, not seen, not found, negative, none",
  contrast: "but, however, although, though, except, apart from, reports, admits, complains, presents, has",
  settled: "paid in full, fully paid, paid with thanks, paid thank you",
  paymentCondition: "within, before, if, or, days",
  after: "after",
  endOfMonth: "end of month, end of the month, month end, eom",
  paid: "paid, received",
  atOnce:
    "due on receipt, due upon receipt, payable on receipt, payable upon receipt, due immediately, payable immediately",
  paymentTerms: "terms, payment, pay, net",
};
