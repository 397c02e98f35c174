import type { Role } from "../role.ts";
import { FILLERS, type Labelling } from "./label.ts";
import { Lexicon } from "./lexicon.ts";

export type DateKind = "final" | "named" | "vague" | "not";

function summarise(terms: DateKind[]): DateKind | undefined {
  // "Delivery and invoice date" is the invoice's date too.
  if (terms.at(-1) === "final") return "final";
  return (["not", "final", "named", "vague"] as const).find((kind) => terms.includes(kind));
}

const labellings = new WeakMap<Role, Labelling<DateKind, DateKind>>();

function create(role: Role): Labelling<DateKind, DateKind> {
  const entries: [DateKind | "filler", readonly string[] | undefined][] = [
    ["filler", FILLERS],
    ["not", role.not],
    ["vague", role.vague],
    ["named", role.labels],
    ["final", role.final],
  ];
  return {
    lexicon: new Lexicon(entries, ["named", "final", "not"]),
    summarise,
    clauseEnd: /^.*(?:[。；;，!]|(?:, |[a-z]{5}\. | (?:or|oder|ou) )(?=.*\p{L}{3}))/u,
    maxGap: 24,
    fragment: "named",
  };
}

export function dateLabelling(role: Role): Labelling<DateKind, DateKind> {
  return labellings.getOrInsertComputed(role, () => create(role));
}
