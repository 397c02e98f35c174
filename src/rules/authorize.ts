import type { Rule, Scope } from "../contract/rule.ts";
import { NOT_AUTHORIZED } from "../engine/checks/run-rules.ts";
import { createRule, type RuleOptions } from "./create-rule.ts";
import { asBoolean, type Predicate, toPredicate } from "./predicates.ts";

export type TrustedScope<S extends Scope> = Pick<S, "context" | "refs" | "tenant" | "now">;

/**
 * The caller may do this. The test sees the context and the references, never the output.
 * A failure always blocks, is never repaired or re-asked, and hides all that other rules would say of references.
 */
export function authorize<S extends Scope>(
  id: string,
  test: (scope: TrustedScope<S>) => boolean,
  options: Omit<RuleOptions<S>, "severity" | "otherwise"> = {},
): Rule {
  const given = options.when && toPredicate(options.when);
  // An output must not escape the check by leaving a field empty.
  const when: Predicate | undefined = given && { ...given, test: (run, at) => given.test(run, at) !== false };
  return createRule(id, { ...options, when, severity: "block" }, { kind: "authorize", level: "L5" }, (run) => {
    const { context, refs, tenant, now } = run;
    if (!asBoolean(test({ context, refs, tenant, now } as TrustedScope<S>))) run.fail(NOT_AUTHORIZED);
  });
}
