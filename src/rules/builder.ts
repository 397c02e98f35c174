import type { PathTo } from "../contract/paths.ts";
import type { Rule, Scope } from "../contract/rule.ts";
import { authorize } from "./authorize.ts";
import { compare } from "./compare.ts";
import { assert, check, each } from "./custom.ts";
import type { DerivablePath } from "./derive.ts";
import { derive } from "./derive.ts";
import { cited, currencyInSource, dateInSource, numberInSource, quoted, textInSource } from "./in-source.ts";
import { inTable } from "./in-table.ts";
import { count, sorted, unique } from "./lists.ts";
import { sequence, transition } from "./machine.ts";
import { convertedSum, currencyScale, floatTrace, sameCurrency, unitDrift } from "./money.ts";
import { noOmission } from "./no-omission.ts";
import { oneOf } from "./one-of.ts";
import { noPlaceholder } from "./placeholder.ts";
import type { Predicate } from "./predicates.ts";
import { all, any, holds, implies, is, not, present, some, that } from "./predicates.ts";
import { exclusive, forbidden, required } from "./presence.ts";
import { product } from "./product.ts";
import { range } from "./range.ts";
import { covers, exists, inForce } from "./relations.ts";
import { rowInSource } from "./row-in-source.ts";
import { percentages, sum, sumBy } from "./sum.ts";
import { after, duration, granularity, nearNow, sameZone } from "./time.ts";
import { inUnit, quantity } from "./units.ts";
import { usual } from "./usual.ts";

/** The rule library, typed for one contract. */
export interface RuleBuilder<S extends Scope> {
  range: typeof range<S>;
  oneOf<P extends PathTo<S>>(...args: Parameters<typeof oneOf<S, P>>): Rule;
  noPlaceholder: typeof noPlaceholder<S>;
  usual: typeof usual<S>;
  required: typeof required<S>;
  forbidden: typeof forbidden<S>;
  exclusive: typeof exclusive<S>;
  compare: typeof compare<S>;
  sum: typeof sum<S>;
  sumBy: typeof sumBy<S>;
  percentages: typeof percentages<S>;
  product: typeof product<S>;
  count: typeof count<S>;
  unique: typeof unique<S>;
  sorted: typeof sorted<S>;
  currencyScale: typeof currencyScale<S>;
  sameCurrency: typeof sameCurrency<S>;
  convertedSum: typeof convertedSum<S>;
  floatTrace: typeof floatTrace<S>;
  unitDrift: typeof unitDrift<S>;
  quantity: typeof quantity<S>;
  inUnit: typeof inUnit<S>;
  derive<P extends DerivablePath<S>>(...args: Parameters<typeof derive<S, P>>): Rule;
  after: typeof after<S>;
  duration: typeof duration<S>;
  nearNow: typeof nearNow<S>;
  granularity: typeof granularity<S>;
  sameZone: typeof sameZone<S>;
  transition<State extends string>(...args: Parameters<typeof transition<S, State>>): Rule;
  sequence<State extends string>(...args: Parameters<typeof sequence<S, State>>): Rule;
  exists: typeof exists<S>;
  covers: typeof covers<S>;
  inForce: typeof inForce<S>;
  authorize: typeof authorize<S>;
  quoted: typeof quoted<S>;
  cited: typeof cited<S>;
  numberInSource: typeof numberInSource<S>;
  dateInSource: typeof dateInSource<S>;
  currencyInSource: typeof currencyInSource<S>;
  textInSource: typeof textInSource<S>;
  rowInSource: typeof rowInSource<S>;
  inTable: typeof inTable<S>;
  noOmission: typeof noOmission<S>;
  assert: typeof assert<S>;
  check: typeof check<S>;
  each<P extends PathTo<S>>(...args: Parameters<typeof each<S, P>>): Rule;
  is<P extends PathTo<S>>(...args: Parameters<typeof is<S, P>>): Predicate;
  present: typeof present<S>;
  holds: typeof holds<S>;
  that: typeof that<S>;
  some: typeof some<S>;
  all: typeof all;
  any: typeof any;
  not: typeof not;
  implies: typeof implies;
}

export const RULE_BUILDER: Record<keyof RuleBuilder<Scope>, unknown> = {
  range,
  oneOf,
  noPlaceholder,
  usual,
  required,
  forbidden,
  exclusive,
  compare,
  sum,
  sumBy,
  percentages,
  product,
  count,
  unique,
  sorted,
  currencyScale,
  sameCurrency,
  convertedSum,
  floatTrace,
  unitDrift,
  quantity,
  inUnit,
  derive,
  after,
  duration,
  nearNow,
  granularity,
  sameZone,
  transition,
  sequence,
  exists,
  covers,
  inForce,
  authorize,
  quoted,
  cited,
  numberInSource,
  dateInSource,
  currencyInSource,
  textInSource,
  rowInSource,
  inTable,
  noOmission,
  assert,
  check,
  each,
  is,
  present,
  holds,
  that,
  some,
  all,
  any,
  not,
  implies,
};
