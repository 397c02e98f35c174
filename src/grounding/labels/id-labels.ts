import type { Role } from "../role.ts";
import { words } from "../vocabulary/words.ts";
import { FILLERS, type Labelling } from "./label.ts";
import { Lexicon } from "./lexicon.ts";

type Name = "final" | "named" | "vague";
export type IdTerm = Name | "not" | "number" | "figure";
/** "Invoice" is a name, "invoice no." a name with "Number" after it, and "no." alone is "number". */
export type IdKind = Name | `${Name}Number` | "number" | "not";

function summarise(terms: IdTerm[]): IdKind | undefined {
  const has = (term: IdTerm): boolean => terms.includes(term);
  const name = (["final", "named", "vague"] as const).find(has);
  // "Invoice date" and "invoice total" name no id. The number word comes last in "Date and invoice no.".
  if (has("not") || (has("figure") && terms.at(-1) !== "number")) return "not";
  if (name) return has("number") ? `${name}Number` : name;
  return has("figure") ? "not" : "number";
}

const labellings = new WeakMap<Role, Labelling<IdTerm, IdKind>>();

function create(role: Role): Labelling<IdTerm, IdKind> {
  const entries: [IdTerm | "filler", readonly string[] | undefined][] = [
    ["filler", FILLERS],
    ["figure", words("date", "issueDate", "total", "amount")],
    ["number", [...words("number"), "n", "nº"]],
    ["not", role.not],
    ["vague", role.vague],
    ["named", role.labels],
    ["final", role.final],
  ];
  const lexicon = new Lexicon(entries, ["named", "final"]);
  return {
    lexicon,
    summarise,
    clauseEnd: /^.*(?:[。；，]|(?:[,;·] |[a-z]{6}\. )(?=.*\p{L}{4}))/u,
    maxGap: 14,
    fragment: "number",
  };
}

export function idLabelling(role: Role): Labelling<IdTerm, IdKind> {
  return labellings.getOrInsertComputed(role, () => create(role));
}
