/**
 * The words of one language, each entry a list with commas. Case, accents, punctuation and spacing do not matter.
 * Months, eras, magnitudes and currency names are not here: they come from CLDR.
 */
export interface Language {
  /** "total" */
  total: string;
  /** The total with tax, beyond doubt: "grand total". */
  final: string;
  /** What is still to pay: "amount due". */
  due: string;
  /** Names that any amount can have: "amount". */
  amount: string;
  /** A sum before tax: "subtotal". */
  subtotal: string;
  /** Before tax on one bill, and after discounts on another: "net total". */
  net?: string;
  /** "total excluding tax" is a subtotal. */
  excluding: string;
  /** "total including tax" is a total. */
  including: string;
  /** "total, of which tax" is tax. */
  ofWhich?: string;
  tax: string;
  /** Added on the way to the total: "shipping". */
  charge: string;
  tip?: string;
  discount: string;
  rounding?: string;
  /** Paid before the bill was made out: "deposit". */
  prepaid: string;
  /** Handed over, or a means of payment: "cash", "card". */
  tendered: string;
  change: string;
  /** Figures that are no part of the sum: "points", "carried forward". */
  aside: string;
  /** Headings after which sums only explain the total: "tax summary". */
  breakdown?: string;
  creditNote: string;
  /** Marks an amount as owed to the reader: "credit balance". */
  credit?: string;
  /** Says that a payment was made: "paid". */
  paid?: string;
  /** Says, with no amount, that nothing is left to pay: "paid in full". */
  settled?: string;
  /** Makes those words a demand: "paid in full within 10 days". Matched as whole words, in unaccented Latin letters. */
  paymentCondition?: string;
  /** Before a date, makes an amount the price of paying late: "due after 15 January". */
  after?: string;

  issueDate: string;
  date: string;
  dueDate: string;
  /** Other days on a bill: "delivery". */
  otherDate: string;
  /** "valid until" */
  deadline?: string;
  /** A discount for paying early, whose deadline is not the due date. */
  earlyDiscount?: string;
  /** Beside the words of `due` and `dueDate`, makes a count of days a term of payment: "terms". */
  paymentTerms?: string;
  /** A term of no days: "due on receipt". */
  atOnce?: string;
  /** Moves a term of payment: "30 days end of month". */
  endOfMonth?: string;

  invoice: string;
  receipt: string;
  /** A till's own count of its sales, which is a receipt's number if it has no other: "transaction". */
  sale?: string;
  /** What other numbers belong to: "customer", "order". */
  otherNumber: string;
  /** "number" */
  number: string;

  /** Stands before the name of who pays: "bill to". */
  buyer: string;
  quantity: string;
  unitPrice: string;
  /** Denies what follows: "no", "denies". */
  negation?: string;
  /** Denies what came before: "was ruled out". */
  negationAfter?: string;
  /** Ends the reach of a negation: "but". */
  contrast?: string;
}
