import type { Computed, NumberPath, PathTo, TextPath } from "../contract/paths.ts";
import type { Rule, Scope } from "../contract/rule.ts";
import { findAmount } from "../grounding/find/find-amount.ts";
import { findCurrency } from "../grounding/find/find-currency.ts";
import { findDate } from "../grounding/find/find-date.ts";
import { findId, findIdInRole } from "../grounding/find/find-id.ts";
import { findNumber } from "../grounding/find/find-number.ts";
import { findText } from "../grounding/find/find-text.ts";
import { absent, found, type Grounding } from "../grounding/grounding.ts";
import { type Role, roleMistakes } from "../grounding/role.ts";
import { quoteIndex } from "../grounding/text/quotes.ts";
import type { OneOrMany } from "../values/collections.ts";
import { toDecimal } from "../values/compare.ts";
import type { Decimal } from "../values/decimal.ts";
import type { RuleOptions } from "./create-rule.ts";
import { type GroundingOptions, groundingRule } from "./grounding-rule.ts";
import { numberOf, operand, pathsOf, readOne } from "./operand.ts";

/** The text is in the source word for word. White space, Unicode form and typographic punctuation may differ. */
export function quoted<S extends Scope>(id: string, paths: OneOrMany<TextPath<S>>, options: RuleOptions<S> = {}): Rule {
  return groundingRule(id, paths, options, { kind: "quoted" }, (value, run) => {
    const [span] = run.document.read(quoteIndex).find(String(value));
    return span ? found(span) : absent("quote", undefined);
  });
}

export interface CitationOptions<S extends Scope> extends GroundingOptions<S> {
  /** The id must be the one that has this role, such as `DOCUMENT_NUMBER`. */
  role?: Role;
  /** In place of a role: what the source calls such a number. The id must be one that is so called. */
  labels?: readonly string[];
  /** Labels that make it another number, such as "customer". */
  not?: readonly string[];
}

/** The id or name occurs in the source as a whole, whatever its case and spacing. */
export function cited<S extends Scope>(
  id: string,
  paths: OneOrMany<PathTo<S, string | number>>,
  options: CitationOptions<S> = {},
): Rule {
  const { labels, not } = options;
  const role = options.role ?? (labels && { final: labels, labels: [], not });
  const mistakes = [options.role && (labels ?? not) && "give `role`, or `labels` and `not`.", ...roleMistakes(role)];
  return groundingRule(id, paths, options, { kind: "cited", mistakes }, (value, run, _at, within) =>
    role
      ? findIdInRole(run.document, String(value), { role, within, maySeveral: !options.role })
      : findId(run.document, String(value), within, not),
  );
}

export interface TextOptions<S extends Scope> extends GroundingOptions<S> {
  /** Labels under which it is something else, such as `BUYER` for a vendor's name. */
  not?: readonly string[];
}

/** The name, address or phrase is in the source and not negated. Case, punctuation and small misreadings may differ. */
export function textInSource<S extends Scope>(
  id: string,
  paths: OneOrMany<TextPath<S>>,
  options: TextOptions<S> = {},
): Rule {
  return groundingRule(id, paths, options, { kind: "textInSource" }, (value, run, _at, within) =>
    findText(run.document, String(value), { within, not: options.not }),
  );
}

export interface NumberOptions<S extends Scope> extends GroundingOptions<S> {
  /** The labels that the number must stand with. Without a role, it may stand anywhere. */
  role?: Role;
  /** Helps to settle what 48.000 means. */
  currency?: TextPath<S> | Computed<S, string>;
  /** The unit that must follow the number. */
  unit?: TextPath<S> | Computed<S, string>;
  /** The source may print it with the other sign, as it does a discount. */
  eitherSign?: boolean;
}

/** The number is in the source, by value and in any spelling. */
export function numberInSource<S extends Scope>(
  id: string,
  paths: OneOrMany<NumberPath<S>>,
  options: NumberOptions<S> = {},
): Rule {
  const { role, eitherSign } = options;
  const currencyField = operand(options.currency);
  const unitField = operand(options.unit);
  const mistakes = [role && options.unit && "give `role` or `unit`, not both.", ...roleMistakes(role)];
  const kind = { kind: "numberInSource", reads: pathsOf(currencyField, unitField), mistakes };
  return groundingRule(id, paths, options, kind, (value, run, at, within) => {
    const currency = readOne(currencyField, run, at) as string | undefined;
    const unit = readOne(unitField, run, at) as string | undefined;
    const find = (number: Decimal): Grounding =>
      role
        ? findAmount(run.document, number.toString(), { role, within, currency })
        : findNumber(run.document, number.toString(), { within, currency, unit });
    const grounding = find(toDecimal(value));
    const opposite = eitherSign && grounding.verdict !== "found" ? find(toDecimal(value).neg()) : undefined;
    return opposite?.verdict === "found" ? opposite : grounding;
  });
}

export interface DateOptions<S extends Scope> extends GroundingOptions<S> {
  role?: Role;
  /** A date field. The value also passes if terms in the source, such as "Net 30", lead to it from there. */
  termsFrom?: TextPath<S>;
}

/** The date is in the source, by value and in any spelling. */
export function dateInSource<S extends Scope>(
  id: string,
  paths: OneOrMany<TextPath<S>>,
  options: DateOptions<S> = {},
): Rule {
  const { role } = options;
  const start = operand(options.termsFrom);
  const kind = { kind: "dateInSource", reads: start.paths, mistakes: roleMistakes(role) };
  return groundingRule(id, paths, options, kind, (value, run, at, within) => {
    const terms = options.termsFrom && { from: (readOne(start, run, at) as string | undefined)?.slice(0, 10) };
    return findDate(run.document, String(value).slice(0, 10), { role, within, terms: terms || undefined });
  });
}

export interface CurrencyOptions<S extends Scope> extends GroundingOptions<S> {
  /** The amount that the currency belongs to. A mark beside that amount outweighs any other. */
  of?: NumberPath<S>;
  /** Pass if the source marks no amount with any currency, as many receipts do not. */
  mayBeUnstated?: boolean;
}

/** The source shows the currency, by its code or its sign. */
export function currencyInSource<S extends Scope>(
  id: string,
  path: TextPath<S>,
  options: CurrencyOptions<S> = {},
): Rule {
  const amountField = operand(options.of);
  return groundingRule(
    id,
    path,
    options,
    { kind: "currencyInSource", reads: amountField.paths },
    (value, run, at, within) => {
      const amount = numberOf(amountField, run, at)?.toString();
      const grounding = findCurrency(run.document, String(value), { amount, within });
      return grounding ?? (options.mayBeUnstated ? undefined : absent("currency", within));
    },
  );
}
