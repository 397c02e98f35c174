import type { Path } from "../../../values/path.ts";
import { pointerOf } from "../../../values/path.ts";
import { defineKind } from "../../kind.ts";
import type { Machine } from "../../machine.ts";
import { readOne } from "../../operands/operand.ts";
import * as option from "../../options/index.ts";
import { illegalStep, MACHINE, STATE_MESSAGES, stateOperand } from "../../shared/states.ts";

const state = option.scoped("state");

/** The paths among the two ends, the target's first. */
function pathsOfStep({ machine, from, to }: { machine: Machine; from: unknown; to: unknown }): Path[] {
  return [to, from].flatMap((end) => stateOperand(machine, end).paths);
}

/**
 * The machine allows this one step. A step from no known state fails.
 * @example rule.transition("order-refundable", { machine, from: "refs.order.state", to: "REFUNDED" })
 */
export const transition = defineKind({
  description: "{from} may lead to {to}",
  level: "L5",
  options: { machine: MACHINE, from: state, to: state },
  positional: [],
  messages: STATE_MESSAGES,
  subjects: (options) => pathsOfStep(options).slice(0, 1),
  reads: pathsOfStep,
  createCheck(options, say) {
    const { machine } = options;
    const from = stateOperand(machine, options.from);
    const to = stateOperand(machine, options.to);
    const [subject] = pathsOfStep(options);
    return (run, applies) => {
      const positions = subject ? run.select(subject).map(({ at }) => at) : [undefined];
      for (const at of positions.filter(applies)) {
        const target = readOne(to, run, at);
        if (target === undefined) continue;
        const failure = illegalStep(machine, readOne(from, run, at), target, say);
        if (failure) run.fail({ ...failure, path: subject && pointerOf(subject, at) });
      }
    };
  },
});
