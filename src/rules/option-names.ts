import type { Scope } from "../contract/rule.ts";
import { unknownChoice, unknownOptions } from "../values/options.ts";
import type { RuleBuilder } from "./builder.ts";
import type { RuleOptions } from "./create-rule.ts";

type Builder = RuleBuilder<Scope>;
type Kind = Exclude<keyof Builder, "is" | "present" | "holds" | "that" | "some" | "all" | "any" | "not" | "implies">;
type OwnOption<K extends Kind> =
  Required<Parameters<Builder[K]>> extends [...unknown[], infer Options]
    ? Exclude<keyof Options, keyof RuleOptions<Scope>>
    : never;

const COMMON: (keyof RuleOptions<Scope>)[] = ["severity", "otherwise", "when", "shadow", "owner", "expires"];
const BOUNDS = ["min", "max", "above", "below"] as const;
const CLOSENESS = ["tolerance", "round"] as const;

const OWN = {
  range: BOUNDS,
  noPlaceholder: ["also", "except"],
  usual: ["quantile", "days", "per", "minHistory"],
  exclusive: ["exactlyOne"],
  compare: ["on"],
  sum: ["of", "minus", ...CLOSENESS],
  sumBy: ["of", "on", ...CLOSENESS],
  percentages: ["whole", ...CLOSENESS],
  product: ["of", "over", "plus", "minus", ...CLOSENESS],
  count: ["where", ...BOUNDS],
  sorted: ["descending", "strict"],
  currencyScale: ["currency"],
  convertedSum: ["of", "from", "to", "rates", "rounding", "tolerance"],
  unitDrift: ["trusted", "factors", "within"],
  quantity: ["unit", ...BOUNDS],
  inUnit: ["unit", "places"],
  derive: ["overwrite"],
  after: ["strict"],
  duration: ["since", "min", "max"],
  nearNow: ["past", "future"],
  sameZone: ["zone"],
  transition: ["machine", "from", "to"],
  sequence: ["machine", "from"],
  covers: ["by"],
  inForce: ["from", "until", "at"],
  cited: ["within", "role", "labels", "not"],
  textInSource: ["within", "not"],
  numberInSource: ["within", "role", "currency", "unit", "eitherSign"],
  dateInSource: ["within", "role", "termsFrom"],
  rowInSource: ["within", "columns", "everyRow"],
  noOmission: ["pattern", "amount", "date", "id", "currency"],
  currencyInSource: ["within", "of", "mayBeUnstated"],
  inTable: ["row", "rowNames", "column", "scale"],
} as const satisfies { [K in Kind]?: readonly OwnOption<K>[] };

type Listed<K> = K extends keyof typeof OWN ? (typeof OWN)[K][number] : never;
type Unlisted = { [K in Kind]: Exclude<OwnOption<K>, Listed<K>> }[Kind];
// An option that a rule takes and the table lacks is a compile error here.
const OWN_BY_KIND: [Unlisted] extends [never] ? Record<string, readonly string[]> : Unlisted = OWN;

export function optionMistakes<S>(kind: string, options: RuleOptions<S>): (string | false)[] {
  return [
    ...unknownOptions(options, [...(OWN_BY_KIND[kind] ?? []), ...COMMON]),
    unknownChoice("severity", options.severity, ["block", "escalate", "repair", "warn"]),
    unknownChoice("otherwise", options.otherwise, ["block", "escalate"]),
    unknownChoice("shadow", options.shadow, [true, false]),
  ];
}
