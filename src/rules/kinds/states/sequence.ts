import type { Failure } from "../../../engine/checks/failure.ts";
import type { RuleRun } from "../../../engine/checks/rule-run.ts";
import { isAbsent } from "../../../values/json.ts";
import type { Field } from "../../../values/path.ts";
import { innermostList, pointerOf } from "../../../values/path.ts";
import { defineKind } from "../../kind.ts";
import { readOne } from "../../operands/operand.ts";
import * as option from "../../options/index.ts";
import { illegalStep, MACHINE, STATE_MESSAGES, stateOperand } from "../../shared/states.ts";

/**
 * A list of states is a walk through the machine: on from the state `from`, or else starting with the initial one.
 * @example rule.sequence("steps-are-legal", "steps[]", { machine })
 */
export const sequence = defineKind({
  description: "{states} follow each other legally",
  level: "L5",
  options: { states: option.path("textPath"), machine: MACHINE, from: option.optional(option.scoped("state")) },
  positional: ["states"],
  messages: {
    ...STATE_MESSAGES,
    wrongStart: { code: "ILLEGAL_TRANSITION", text: "The walk starts in the wrong state." },
  },
  subjects: ({ states }) => [innermostList(states)],
  reads: ({ machine, from }) => stateOperand(machine, from).paths,
  createCheck({ states, machine, from }, say) {
    const start = from === undefined ? undefined : stateOperand(machine, from);

    function illegalStart({ value, at }: Field, run: RuleRun): Failure | undefined {
      if (start) return illegalStep(machine, readOne(start, run, at), value, say);
      return value === machine.initial ? undefined : { ...say("wrongStart"), expected: machine.initial, actual: value };
    }

    return (run, applies) => {
      for (const list of run.select(innermostList(states)).filter(({ at }) => applies(at))) {
        const walk = run.select(states, list.at).filter(({ value }) => !isAbsent(value));
        for (const [index, step] of walk.entries()) {
          const previous = walk[index - 1];
          const failure = previous ? illegalStep(machine, previous.value, step.value, say) : illegalStart(step, run);
          if (failure) run.fail({ ...failure, path: pointerOf(states, step.at) });
        }
      }
    };
  },
});
