import { isNumeric, toDecimal } from "../../../values/compare.ts";
import { eachField } from "../../each-field.ts";
import { defineKind } from "../../kind.ts";
import * as option from "../../options/index.ts";

// "" is what is left of "-", "?" and "...".
const PLACEHOLDERS = (
  "|n/a|none|null|nil|undefined|unknown|unspecified|not available|not applicable|not found|not provided|not specified|" +
  "missing|tbd|tba|todo|placeholder|string|xxx|xxxx|lorem ipsum|0000-00-00|k. A.|unbekannt|inconnu|desconocido|未知|无|不详"
).split("|");

function lettersOf(text: string): string {
  const lowerCase = text.normalize("NFKC").toLowerCase();
  return lowerCase.replace(/[^\p{L}\p{N}]/gu, "");
}

/**
 * The field holds data, not a stand-in such as "N/A", "unknown" or a zero.
 * @example rule.noPlaceholder("real-name", "name", { also: ["John Doe"] })
 */
export const noPlaceholder = defineKind({
  description: "{fields} is not a placeholder",
  level: "L3",
  options: {
    fields: option.paths("scalarPath"),
    /** More words that stand for "no value". */
    also: option.words,
    /** Words of the built-in list that are real values here, such as "NA" for Namibia. */
    except: option.words,
  },
  positional: ["fields"],
  messages: { placeholder: { code: "PLACEHOLDER", text: "The value is a placeholder, not data." } },
  createCheck({ fields, also = [], except = [] }, say) {
    const words = new Set([...PLACEHOLDERS, ...also].map(lettersOf));
    for (const word of except) words.delete(lettersOf(word));
    return eachField(fields, (value) => {
      const isPlaceholder = isNumeric(value) ? toDecimal(value).isZero() : words.has(lettersOf(String(value)));
      return isPlaceholder ? { ...say("placeholder"), expected: "a real value, or null" } : undefined;
    });
  },
});
