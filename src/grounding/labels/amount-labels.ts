import { type AmountPart, amountPartOf, type Role } from "../role.ts";
import { FILLERS, type Labelling } from "./label.ts";
import { Lexicon } from "./lexicon.ts";

/** Each list of a role, and the term that its words get. Where two list a word, the later has it. */
const TERMS = {
  including: "including",
  excluding: "excluding",
  ofWhich: "ofWhich",
  vague: "vague",
  tendered: "tendered",
  charges: "charge",
  tips: "tip",
  adjustments: "discount",
  rounding: "rounding",
  prepaid: "prepaid",
  not: "not",
  change: "change",
  net: "net",
  taxes: "tax",
  partial: "subtotal",
  totals: "total",
  due: "due",
  final: "final",
  breakdown: "breakdown",
  credits: "credit",
} as const satisfies { [List in keyof Role]?: string };

export type AmountTerm = (typeof TERMS)[keyof typeof TERMS] | "named";
export type AmountKind =
  Exclude<AmountTerm, "including" | "excluding" | "ofWhich"> | "allTax" | "allPaid" | "totalOrTax";

const OWN_TERMS: Record<AmountPart, AmountTerm> = { total: "total", due: "total", subtotal: "subtotal", tax: "tax" };
/** The terms that are found even when misread. */
const TOLERANT: AmountTerm[] = [
  "named",
  "total",
  "final",
  "due",
  "subtotal",
  "change",
  "tax",
  "tendered",
  "prepaid",
  "discount",
  "not",
  "breakdown",
  "credit",
];
const SUMS: AmountTerm[] = ["named", "total", "final", "due", "vague", "net", "subtotal"];
/** What is added to a sum or taken from it. Of several in one label, the first listed here counts. */
const STEPS = ["tip", "rounding", "discount", "prepaid", "tax", "charge"] as const;
const CLAUSE_END = /^.*(?:[。；]|[;，](?=.*\p{L}{2})|[a-z]{6}\. (?=.*\p{L}{2}))/u;

/** What a label makes of a sum, where the label also names something that is added to one or taken from it. */
function withStep(terms: AmountTerm[], step: (typeof STEPS)[number], sum: AmountTerm | undefined): AmountKind {
  const has = (term: AmountTerm): boolean => terms.includes(term);
  const isSumFirst = sum !== undefined && terms.indexOf(sum) < terms.indexOf(step);
  const isTax = step === "tax";
  // "Amount due, tax 19%" is the amount due, and "tax payable" is tax.
  if (isSumFirst && sum === "due") return "due";
  if (isSumFirst && sum === "final" && !isTax) return "final";
  if (isSumFirst && has("including")) {
    if (has("due")) return "due";
    return sum === "subtotal" && !isTax ? "subtotal" : "final";
  }
  if (!isTax) return step;
  if (sum === "subtotal" && !isSumFirst) return "allTax";
  if (sum === "subtotal" || sum === "net") return "subtotal";
  return has("total") || has("final") ? "allTax" : "tax";
}

function summarise(all: AmountTerm[]): AmountKind | undefined {
  // "Total includes tax" stands before the total on one till, and before the tax on another.
  if (all.join() === "total,ofWhich,tax") return "totalOrTax";
  const ofWhich = all.lastIndexOf("ofWhich");
  const terms = ofWhich < all.length - 1 ? all.slice(ofWhich + 1) : all;
  const has = (term: AmountTerm): boolean => terms.includes(term);
  for (const kind of ["breakdown", "credit", "not"] as const) if (has(kind)) return kind;
  const sum = terms.find((term) => SUMS.includes(term));
  const step = STEPS.find(has);
  if (has("excluding") && (sum || step === "tax")) return "subtotal";
  // "Less amount paid"
  if (step === "discount" && (has("tendered") || has("prepaid"))) return "prepaid";
  if (step) return withStep(terms, step, sum);
  if (has("change")) return "change";
  if (has("subtotal")) return "subtotal";
  if (has("due")) return "due";
  if (has("tendered")) return has("total") || has("final") ? "allPaid" : "tendered";
  if (has("final") || (has("including") && has("total"))) return "final";
  return (["net", "named", "total", "vague"] as const).find(has);
}

export type AmountLabelling = Labelling<AmountTerm, AmountKind>;

const byRole = new WeakMap<Role, AmountLabelling>();
/** The shipped roles list the same words, and so share one reading of a document. */
const byTotals = new WeakMap<readonly string[], { role: Role; labelling: AmountLabelling }>();

const LISTS = Object.keys(TERMS) as (keyof typeof TERMS)[];

function create(role: Role): AmountLabelling {
  const part = amountPartOf(role);
  const entries = LISTS.map((list): [AmountTerm, readonly string[] | undefined] => [TERMS[list], role[list]]);
  const own = part ? OWN_TERMS[part] : "named";
  const listed = new Set(entries.flatMap(([term, words]) => (term === own ? (words ?? []) : [])));
  const added = role.labels.filter((label) => !listed.has(label));
  const lexicon = new Lexicon<AmountTerm | "filler">([["filler", FILLERS], ...entries, [own, added]], TOLERANT);
  return { lexicon, summarise, clauseEnd: CLAUSE_END, maxGap: 6 };
}

function sharedOrNew(role: Role): AmountLabelling {
  const part = amountPartOf(role);
  const ownList = part && LISTS.find((list) => TERMS[list] === OWN_TERMS[part]);
  const addsNoWords = ownList !== undefined && role[ownList] === role.labels;
  if (!role.totals || !addsNoWords) return create(role);
  const known = byTotals.get(role.totals);
  if (known && LISTS.every((list) => known.role[list] === role[list])) return known.labelling;
  const labelling = create(role);
  byTotals.set(role.totals, { role, labelling });
  return labelling;
}

export function amountLabelling(role: Role): AmountLabelling {
  return byRole.getOrInsertComputed(role, () => sharedOrNew(role));
}
