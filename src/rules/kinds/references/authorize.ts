import { NOT_AUTHORIZED } from "../../../engine/checks/failure.ts";
import { defineKind } from "../../kind.ts";
import * as option from "../../options/index.ts";
import { asBoolean } from "../../predicates/predicate.ts";

/**
 * The caller may do this. The test sees the context and the references, never the output.
 * A failure always blocks, is never repaired or re-asked, and hides all that other rules would say of references.
 * @example rule.authorize("actor-owns-order", ({ refs, context }) => refs.order.owner === context.actor)
 */
export const authorize = defineKind({
  description: "the caller is authorized by {test}",
  level: "L5",
  options: { test: option.scoped("trustedTest") },
  positional: ["test"],
  // The engine words the refusal, since it also refuses where the test cannot run.
  messages: {},
  createCheck:
    ({ test }) =>
    (run) => {
      const { context, refs, tenant, now } = run;
      if (!asBoolean(test({ context, refs, tenant, now }))) run.fail(NOT_AUTHORIZED);
    },
});
