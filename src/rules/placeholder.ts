import type { PathTo } from "../contract/paths.ts";
import type { Rule, Scope } from "../contract/rule.ts";
import type { OneOrMany } from "../values/collections.ts";
import { isNumeric, toDecimal } from "../values/compare.ts";
import type { Decimal } from "../values/decimal.ts";
import { fieldRule, type RuleOptions } from "./create-rule.ts";

const fold = (text: string): string =>
  text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, "");

// "" is what is left of "-", "?" and "...".
const PLACEHOLDERS = (
  "|n/a|none|null|nil|undefined|unknown|unspecified|not available|not applicable|not found|not provided|not specified|" +
  "missing|tbd|tba|todo|placeholder|string|xxx|xxxx|lorem ipsum|0000-00-00|k. A.|unbekannt|inconnu|desconocido|未知|无|不详"
).split("|");

export interface PlaceholderOptions<S> extends RuleOptions<S> {
  /** More words that stand for "no value". */
  also?: readonly string[];
  /** Words of the built-in list that are real values here, such as "NA" for Namibia. */
  except?: readonly string[];
}

/** The field holds data, not a stand-in such as "N/A", "unknown" or a zero. */
export function noPlaceholder<S extends Scope>(
  id: string,
  paths: OneOrMany<PathTo<S, string | number | Decimal>>,
  options: PlaceholderOptions<S> = {},
): Rule {
  const words = new Set([...PLACEHOLDERS, ...(options.also ?? [])].map(fold));
  for (const word of options.except ?? []) words.delete(fold(word));
  return fieldRule(id, paths, options, { kind: "noPlaceholder", level: "L3" }, (value) => {
    if (isNumeric(value) ? !toDecimal(value).isZero() : !words.has(fold(String(value)))) return undefined;
    return { code: "PLACEHOLDER", message: "The value is a placeholder, not data.", expected: "a real value, or null" };
  });
}
