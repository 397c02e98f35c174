import type { Scope, Severity } from "../../contract/rule.ts";
import { SEVERITIES } from "../../contract/rule.ts";
import type { Condition } from "../predicates/predicate.ts";
import * as option from "./index.ts";
import type { Option } from "./option.ts";

/** The options of every rule. */
export interface RuleOptions<S> {
  /** The default is "block", or "repair" for the rules that are repairs. */
  severity?: Severity;
  /** What a repair rule does when its fix does not settle the matter. The default is "block". */
  otherwise?: "block" | "escalate";
  /** The rule applies only where this is true. */
  when?: Condition<S>;
  /** Your own words for a failure. The model is told them even where the details are kept from it. */
  message?: string;
  /** Record what the rule would have done, and change nothing. */
  shadow?: boolean;
  owner?: string;
  /** A date after which the rule is reported as due for review. It keeps running. */
  expires?: string;
}

export const COMMON_OPTIONS = {
  severity: option.optional(option.choice(SEVERITIES)),
  otherwise: option.withDefault(option.choice(["block", "escalate"]), "block"),
  when: option.optional(option.condition),
  message: option.optional(option.plain<string>()),
  shadow: option.withDefault(option.choice([true, false]), false),
  owner: option.optional(option.plain<string>()),
  expires: option.optional(option.plain<string>()),
} satisfies Record<keyof RuleOptions<Scope>, Option>;
