import { parsePath } from "../../../values/path.ts";
import { defineKind } from "../../kind.ts";
import * as option from "../../options/index.ts";

/**
 * The referenced records exist. Required references are checked anyway; this gives the check an id and a severity.
 * @example rule.exists("order-exists", "order", { severity: "escalate" })
 */
export const exists = defineKind({
  description: "the reference {reference} exists",
  level: "L5",
  options: { reference: option.scoped("referenceName") },
  positional: ["reference"],
  // The engine words a missing record, since it reports one with or without this rule.
  messages: {},
  subjects: ({ reference }) => [parsePath(`refs.${reference}`)],
  traits: ({ reference }) => ({ guards: reference }),
  createCheck:
    ({ reference }) =>
    (run) => {
      for (const { failure } of run.missing(reference)) run.fail(failure);
    },
});
