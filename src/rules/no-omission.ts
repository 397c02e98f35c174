import type { PathTo, TextPath } from "../contract/paths.ts";
import type { Rule, Scope } from "../contract/rule.ts";
import type { RuleRun } from "../engine/checks/rule-run.ts";
import type { SourceText } from "../engine/request/source-text.ts";
import { documentOf } from "../grounding/document/document.ts";
import type { Span } from "../grounding/document/span.ts";
import { amountInRole } from "../grounding/find/find-amount.ts";
import { dateInRole } from "../grounding/find/find-date.ts";
import { idInRole } from "../grounding/find/find-id.ts";
import { type Role, roleMistakes } from "../grounding/role.ts";
import { toList } from "../values/collections.ts";
import { canonicalIdentifier } from "../values/identifier.ts";
import { isAbsent } from "../values/json.ts";
import { LIMITS } from "../values/limits.ts";
import { parsePath, pointerOf } from "../values/path.ts";
import { createRule, type RuleOptions } from "./create-rule.ts";
import { excerptOf } from "./grounding-rule.ts";
import { operand, readOne } from "./operand.ts";

/** What the source must not have without the output having it too. Give one of the first four. */
export interface OmissionOptions<S extends Scope> extends RuleOptions<S> {
  /** Each match, or its first group, must be among the field's values, whatever its case and spacing. */
  pattern?: RegExp;
  /** The field must have a value if the source settles on an amount, a date or an id in this role. */
  amount?: Role;
  date?: Role;
  id?: Role;
  /** With `amount`, helps to settle what 48.000 means. */
  currency?: TextPath<S>;
}

function unlistedMatches(source: SourceText, pattern: RegExp, values: unknown[]): Span[] {
  const listed = new Set(values.map((value) => canonicalIdentifier(String(value))));
  const unlisted: Span[] = [];
  for (const match of source.read(documentOf).text.matchAll(pattern)) {
    const text = canonicalIdentifier(match[1] ?? match[0]);
    if (text === "" || listed.has(text)) continue;
    listed.add(text);
    unlisted.push({ start: match.index, end: match.index + match[0].length });
    if (unlisted.length > LIMITS.findings) break;
  }
  return unlisted;
}

/** The output leaves out nothing that the source has. */
export function noOmission<S extends Scope>(id: string, path: PathTo<S>, options: OmissionOptions<S>): Rule {
  const subject = parsePath(path);
  const currency = operand(options.currency);
  const { pattern, amount, date } = options;
  const everyMatch =
    pattern instanceof RegExp ? new RegExp(pattern, `${pattern.flags.replace(/[gy]/g, "")}g`) : undefined;
  const given = [everyMatch, amount, date, options.id].filter(Boolean);
  const mistakes = [
    given.length !== 1 && "give one of `pattern` (a RegExp), `amount`, `date` and `id`.",
    ...roleMistakes(amount ?? date ?? options.id),
  ];

  function holder(run: RuleRun): Span | undefined {
    if (amount)
      return amountInRole(run.document, amount, readOne(currency, run, undefined) as string | undefined)?.best.span;
    if (date) return dateInRole(run.document, date)?.best.span;
    return options.id && idInRole(run.document, options.id)?.best.span;
  }

  function omitted(run: RuleRun, values: unknown[]): readonly Span[] {
    if (everyMatch) return unlistedMatches(run.document, everyMatch, values);
    return values.length === 0 ? toList(holder(run)) : [];
  }

  const kind = { kind: "noOmission", level: "L5" as const, reads: [subject, ...currency.paths], mistakes };
  return createRule(id, options, kind, (run, applies) => {
    if (!applies(undefined)) return;
    const values = run.select(subject).flatMap(({ value }) => (isAbsent(value) ? [] : value));
    const message = "The source has a value that the output lacks.";
    for (const span of omitted(run, values)) {
      const expected = excerptOf(run, span);
      run.fail({ code: "OMITTED", path: pointerOf(subject, undefined), message, expected, actual: null });
    }
  });
}
