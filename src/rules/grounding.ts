import type { Rule, Scope } from "../engine/rule.ts";
import type { RuleRun } from "../engine/rule-run.ts";
import { findCurrency } from "../grounding/currencies.ts";
import { findCell, type RowNames } from "../grounding/find-cell.ts";
import { findDate, findNumber } from "../grounding/find-value.ts";
import { identifierIndex, labelledIdentifiers } from "../grounding/identifiers.ts";
import { MAGNITUDES } from "../grounding/locales.ts";
import { quoteIndex } from "../grounding/quotes.ts";
import type { Role } from "../grounding/role.ts";
import { excerpt, type Grounding, type Span } from "../grounding/span.ts";
import type { OneOrMany } from "../values/collections.ts";
import { isNumeric, toDecimal } from "../values/compare.ts";
import { getKey } from "../values/json.ts";
import { type Path, type Position, pointerOf } from "../values/path.ts";
import { fieldRule, type RuleOptions } from "./create-rule.ts";
import { numberOf, operand, pathsOf, readOne } from "./operand.ts";
import type { Computed, NumberPath, PathTo, TextPath } from "./paths.ts";

const CODES = { absent: "NOT_IN_SOURCE", contradicted: "CONTRADICTED_BY_SOURCE", doubtful: "SOURCE_UNCLEAR" };
const MOST_QUOTE_PLACES = 20;

export interface GroundingOptions<S extends Scope> extends RuleOptions<S> {
  /** A field that quotes the source. The value must stand inside that quote. */
  within?: TextPath<S>;
}

type Find = (value: unknown, run: RuleRun, at: Position, within: Span[] | undefined) => Grounding | undefined;

function groundingRule<S extends Scope>(
  id: string,
  kind: string,
  paths: OneOrMany<string>,
  options: GroundingOptions<S>,
  reads: Path[],
  find: Find,
): Rule {
  const quote = options.within === undefined ? undefined : operand(options.within);
  return fieldRule(
    id,
    paths,
    options,
    { kind, level: "L5", reads: [...reads, ...pathsOf(quote)] },
    (value, run, at, path) => {
      const text = quote && readOne(quote, run, at);
      const within = typeof text === "string" ? run.document.read(quoteIndex).find(text, MOST_QUOTE_PLACES) : undefined;
      const grounding = find(value, run, at, within);
      if (grounding?.verdict === "found") run.cite(pointerOf(path, at), grounding.span);
      if (!grounding || grounding.verdict === "found") return undefined;
      const { verdict, reason, rival } = grounding;
      return {
        code: CODES[verdict],
        message: reason,
        expected: rival ? excerpt(run.source, rival) : "a value from the source",
        isDoubt: verdict === "doubtful",
      };
    },
  );
}

function foundAt(span: Span | undefined, what: string, within?: Span[]): Grounding {
  return span
    ? { verdict: "found", span }
    : { verdict: "absent", reason: `The ${what} is not in the ${within ? "quote" : "source"}.` };
}

/** The text is in the source word for word. White space, Unicode form and typographic punctuation may differ. */
export function quoted<S extends Scope>(id: string, paths: OneOrMany<TextPath<S>>, options: RuleOptions<S> = {}): Rule {
  return groundingRule(id, "quoted", paths, options, [], (value, run) =>
    foundAt(run.document.read(quoteIndex).find(String(value))[0], "quote"),
  );
}

export interface CitationOptions<S extends Scope> extends GroundingOptions<S> {
  /** What the source calls this number, such as "invoice". The id must then have a digit, and be the one so called. */
  labels?: readonly string[];
  /** Labels that make it another number, such as "customer". They count where none of `labels` is found. */
  not?: readonly string[];
}

/** The id or name occurs in the source as a whole, whatever its case and spacing. */
export function cited<S extends Scope>(
  id: string,
  paths: OneOrMany<PathTo<S, string | number>>,
  options: CitationOptions<S> = {},
): Rule {
  const [labelled, mislabelled] = [options.labels, options.not].map((labels) => labels && labelledIdentifiers(labels));
  return groundingRule(id, "cited", paths, options, [], (value, run, _at, within) => {
    const { find } = run.document.read(identifierIndex);
    const text = String(value);
    const span =
      labelled && !/\d/.test(text)
        ? undefined
        : (within ?? [undefined]).map((place) => find(text, place)).find(Boolean);
    const named = span && labelled ? run.document.read(labelled) : [];
    const isAt = ({ start }: Span): boolean => find(text, { start, end: start + 2 * text.length })?.start === start;
    if (named.length > 0 && !named.some(isAt))
      return { verdict: "doubtful", reason: "The source gives another id under this label.", rival: named[0] };
    const other = span && mislabelled && named.length === 0 && run.document.read(mislabelled).some(isAt);
    return other
      ? { verdict: "doubtful", reason: "The id stands with another label.", rival: span }
      : foundAt(span, "id", within);
  });
}

export interface NumberOptions<S extends Scope> extends GroundingOptions<S> {
  /** The labels that the number must stand with. Without a role, it may stand anywhere. */
  role?: Role;
  /** Helps to settle what 48.000 means. */
  currency?: TextPath<S> | Computed<S, string>;
}

/** The number is in the source, by value and in any spelling. */
export function numberInSource<S extends Scope>(
  id: string,
  paths: OneOrMany<NumberPath<S>>,
  options: NumberOptions<S> = {},
): Rule {
  const currency = operand(options.currency);
  return groundingRule(id, "numberInSource", paths, options, currency.paths, (value, run, at, within) =>
    findNumber(run.document, toDecimal(value).toString(), {
      role: options.role,
      within,
      currency: readOne(currency, run, at) as string | undefined,
    }),
  );
}

/** The date is in the source, by value and in any spelling. */
export function dateInSource<S extends Scope>(
  id: string,
  paths: OneOrMany<TextPath<S>>,
  options: { role?: Role } & GroundingOptions<S> = {},
): Rule {
  return groundingRule(id, "dateInSource", paths, options, [], (value, run, _at, within) =>
    findDate(run.document, String(value).slice(0, 10), { role: options.role, within }),
  );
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
  const amount = operand(options.of);
  return groundingRule(id, "currencyInSource", path, options, amount.paths, (value, run, at, within) => {
    const grounding = findCurrency(run.document, {
      code: String(value),
      amount: numberOf(amount, run, at)?.toString(),
      within,
    });
    return grounding ?? (options.mayBeUnstated ? undefined : foundAt(undefined, "currency", within));
  });
}

export interface TableOptions<S extends Scope> extends RuleOptions<S> {
  /** The field that names the row. */
  row: TextPath<S>;
  /** What tables call each value of that field, best first. A value that is not listed is its own label. */
  rowNames?: Record<string, RowNames>;
  /** The field that names the column, such as a year. */
  column: PathTo<S, string | number>;
  /** The field that gives the scale: "thousands", "millions", "none", or a factor. */
  scale?: PathTo<S, string | number>;
}

function powerOf(scale: unknown): number | undefined {
  if (scale === undefined) return undefined;
  const power = isNumeric(scale)
    ? Math.log10(Number(String(scale)))
    : ["none", "units", "ones"].includes(String(scale))
      ? 0
      : MAGNITUDES.get(String(scale));
  if (!Number.isInteger(power)) throw new RangeError("The scale is not a power of ten.");
  return power;
}

/** The figure stands in the right row and column of a table, at the scale that the table states. */
export function inTable<S extends Scope>(id: string, path: NumberPath<S>, options: TableOptions<S>): Rule {
  const [row, column, scale] = [operand(options.row), operand(options.column), operand(options.scale)];
  return groundingRule(id, "inTable", path, options, pathsOf(row, column, scale), (value, run, at) => {
    const name = String(readOne(row, run, at));
    return findCell(run.document, {
      row: (getKey(options.rowNames, name.toLowerCase().replaceAll(" ", "_")) ??
        getKey(options.rowNames, name) ?? [name]) as RowNames,
      column: String(readOne(column, run, at)),
      value: toDecimal(value),
      scale: powerOf(readOne(scale, run, at)),
    });
  });
}
