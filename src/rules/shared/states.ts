import type { Failure } from "../../engine/checks/failure.ts";
import type { Say } from "../kind.ts";
import type { Machine } from "../machine.ts";
import type { Operand } from "../operands/operand.ts";
import { operand } from "../operands/operand.ts";
import type { Option } from "../options/option.ts";

export const MACHINE: Option<"machine", Machine, false> = {
  isOptional: false,
  parse: (given) => given as Machine,
  mistakes: (given) => (given as Machine).mistakes,
  words: ({ states }) => states.join(", "),
};

export const STATE_MESSAGES = {
  unknownState: { code: "UNKNOWN_STATE", text: "The present state is not a declared one." },
  illegalStep: { code: "ILLEGAL_TRANSITION", text: "The present state does not lead to this one." },
};

/** A state's own name is that state. Any other text is a path. */
export function stateOperand(machine: Machine, written: unknown): Operand {
  return operand(machine.next.has(written) ? () => written : written);
}

export function illegalStep(
  machine: Machine,
  from: unknown,
  to: unknown,
  say: Say<keyof typeof STATE_MESSAGES>,
): Failure | undefined {
  const allowed = machine.next.get(from);
  if (!allowed) return { ...say("unknownState"), expected: machine.states, actual: from };
  if (allowed.includes(to as string)) return undefined;
  return { ...say("illegalStep"), expected: allowed, actual: to };
}
