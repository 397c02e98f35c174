import type { RuleRun } from "../../../engine/checks/rule-run.ts";
import type { SourceText } from "../../../engine/request/source-text.ts";
import { documentOf } from "../../../grounding/document/document.ts";
import type { Span } from "../../../grounding/document/span.ts";
import { amountInRole } from "../../../grounding/find/find-amount.ts";
import { dateInRole } from "../../../grounding/find/find-date.ts";
import { idInRole } from "../../../grounding/find/find-id.ts";
import { toList } from "../../../values/collections.ts";
import { canonicalIdentifier } from "../../../values/identifier.ts";
import { LIMITS } from "../../../values/limits.ts";
import { pointerOf } from "../../../values/path.ts";
import { defineKind } from "../../kind.ts";
import { readString, valuesOf } from "../../operands/operand.ts";
import * as option from "../../options/index.ts";
import { excerptOf, ROLE } from "../../shared/evidence.ts";

function unlistedMatches(source: SourceText, pattern: RegExp, values: unknown[]): Span[] {
  const listed = new Set(values.map((value) => canonicalIdentifier(String(value))));
  const everyMatch = new RegExp(pattern, `${pattern.flags.replace(/[gy]/g, "")}g`);
  const unlisted: Span[] = [];
  for (const match of source.read(documentOf).text.matchAll(everyMatch)) {
    const text = canonicalIdentifier(match[1] ?? match[0]);
    if (text === "" || listed.has(text)) continue;
    listed.add(text);
    unlisted.push({ start: match.index, end: match.index + match[0].length });
    if (unlisted.length > LIMITS.findings) break;
  }
  return unlisted;
}

/**
 * The output leaves out nothing that the source has. Give one of `pattern`, `amount`, `date` and `id`.
 * @example rule.noOmission("total-is-given", "total", { amount: TOTAL })
 */
export const noOmission = defineKind({
  description: "{field} leaves out nothing that the source has",
  level: "L5",
  options: {
    field: option.path("anyPath"),
    /** Each match, or its first group, must be among the field's values, whatever its case and spacing. */
    pattern: option.optional(option.plain<RegExp>()),
    /** The field must have a value if the source settles on an amount in this role. */
    amount: ROLE,
    /** The same for a date. */
    date: ROLE,
    /** The same for an id. */
    id: ROLE,
    /** With `amount`, helps to settle what 48.000 means. */
    currency: option.optional(option.operand("textPath")),
  },
  positional: ["field"],
  messages: { omitted: { code: "OMITTED", text: "The source has a value that the output lacks." } },
  mistakes({ pattern, amount, date, id }) {
    const given = [pattern instanceof RegExp, amount, date, id].filter(Boolean);
    return [given.length !== 1 && "give one of `pattern` (a RegExp), `amount`, `date` and `id`."];
  },
  createCheck({ field, pattern, amount, date, id, currency }, say) {
    function valueInRole(run: RuleRun): Span | undefined {
      if (amount) return amountInRole(run.document, amount, readString(currency, run, undefined))?.best.span;
      if (date) return dateInRole(run.document, date)?.best.span;
      return id && idInRole(run.document, id)?.best.span;
    }

    function omitted(run: RuleRun): readonly Span[] {
      const values = valuesOf(run.select(field)).flat();
      if (pattern instanceof RegExp) return unlistedMatches(run.document, pattern, values);
      return values.length === 0 ? toList(valueInRole(run)) : [];
    }

    return (run, applies) => {
      if (!applies(undefined)) return;
      for (const span of omitted(run)) {
        run.fail({ ...say("omitted"), path: pointerOf(field), expected: excerptOf(run, span), actual: null });
      }
    };
  },
});
