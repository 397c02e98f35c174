import { unknownChoice, unknownOptions } from "../values/options.ts";

type Words = readonly string[];

/**
 * The labels that tell a value's role from the roles that it is mistaken for. Only `labels` is needed.
 * Case, accents, punctuation and spacing do not matter.
 *
 * @example
 * const DEPOSIT: Role = { labels: ["deposit", "Kaution"], not: ["rent", "Miete"] };
 */
export interface Role {
  /** What the value is called: "total". */
  labels: Words;
  /** Names that settle it when several values are so called: "grand total". */
  final?: Words;
  /** Names that other values have too: "amount". They count for less. */
  vague?: Words;
  /** What makes it something else, even beside a right label: "total savings". */
  not?: Words;
  /** What a description of its rule calls it. The default is its first label. */
  name?: string;
  /** Which part of a bill it is, so that sums, size and place count too. Without it, only labels do. */
  part?: "total" | "due" | "subtotal" | "tax" | "issued";

  // The other amounts of a bill.
  /** The total, where `labels` names the subtotal or the tax. */
  totals?: Words;
  /** What is still to pay: "balance due". */
  due?: Words;
  /** A sum before tax: "subtotal". */
  partial?: Words;
  /** A sum that may be before tax or after discounts: "net total". */
  net?: Words;
  taxes?: Words;
  /** What else is added to a sum on the way to the total: shipping. */
  charges?: Words;
  tips?: Words;
  /** What is taken from it: a discount. */
  adjustments?: Words;
  rounding?: Words;
  /** What was paid before the bill was made out: a deposit. */
  prepaid?: Words;
  /** Words that make a following charge part of the label: "total including tax". */
  including?: Words;
  /** Words that make a total a subtotal: "total excluding tax". */
  excluding?: Words;
  /** Words after which a part of the total is named: "total, of which tax". */
  ofWhich?: Words;
  /** What was handed over, and what came back. Their difference is evidence for the total. */
  tendered?: Words;
  change?: Words;
  /** Headings after which sums are a breakdown and no longer the value: "tax summary". */
  breakdown?: Words;
  /** Labels of an amount that is owed to the reader, and so negative: "credit balance". */
  credits?: Words;

  /** The document records a payment already made, so the value is its total and not its balance of zero. */
  isReceipt?: boolean;
  /** A total also passes as it was printed before a rounding of at most this much. */
  cashRounding?: string;
  /** A total passes both as it was printed before a tip and after. */
  isTipOptional?: boolean;
}

export type AmountPart = Exclude<Role["part"], "issued" | undefined>;

/** A role that knows what is added to a sum or paid for it names a bill's total, even if it does not say so. */
export function amountPartOf(role: Role): AmountPart | undefined {
  if (role.isReceipt) return "total";
  if (role.part) return role.part === "issued" ? undefined : role.part;
  const knowsSums = [role.partial, role.charges, role.adjustments, role.tendered].some(Boolean);
  return knowsSums ? "due" : undefined;
}

const LISTS =
  "labels final vague not totals due partial net taxes charges tips adjustments rounding prepaid including excluding ofWhich tendered change breakdown credits".split(
    " ",
  );
const SETTINGS = ["name", "part", "isReceipt", "cashRounding", "isTipOptional"];

/** A misspelt list would silently leave its words out. */
export function roleMistakes(role: Role | undefined): (string | false)[] {
  if (role === undefined) return [];
  if (!Array.isArray(role?.labels)) return ["a role is an object with a list of `labels`."];
  const lists = Object.entries(role).filter(([name, words]) => LISTS.includes(name) && words !== undefined);
  return [
    ...unknownOptions(role, [...LISTS, ...SETTINGS]).map((mistake) => `in its role, ${mistake}`),
    ...lists.map(([name, words]) => !Array.isArray(words) && `the role's \`${name}\` must be a list.`),
    unknownChoice("the role's part", role.part, ["total", "due", "subtotal", "tax", "issued"]),
  ];
}
