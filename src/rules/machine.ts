import type { Computed, TextPath } from "../contract/paths.ts";
import type { Rule, Scope } from "../contract/rule.ts";
import { isAbsent } from "../values/json.ts";
import { innermostList, parsePath, pointerOf } from "../values/path.ts";
import { createRule, type FieldFailure, type RuleOptions } from "./create-rule.ts";
import { type Operand, operand, pathsOf, readOne } from "./operand.ts";

export interface Machine<State extends string = string> {
  initial: State;
  states: State[];
  next: ReadonlyMap<unknown, readonly State[]>;
  mistakes: string[];
}

/** Declares the states of something, and where each may lead. A final state leads to `[]`. */
export function defineMachine<const State extends string>(definition: {
  initial: NoInfer<State>;
  transitions: Record<State, readonly NoInfer<State>[]>;
}): Machine<State> {
  const { initial, transitions } = definition;
  const states = Object.keys(transitions) as State[];
  const next = new Map(states.map((state) => [state, transitions[state]]));
  const reached = new Set([initial]);
  for (const state of reached) for (const target of next.get(state) ?? []) reached.add(target);
  const named = new Set([initial, ...[...next.values()].flat()]);
  const mistakes = [
    ...[...named].filter((state) => !next.has(state)).map((state) => `state "${state}" is not declared.`),
    ...states
      .filter((state) => !reached.has(state))
      .map((state) => `state "${state}" cannot be reached from "${initial}".`),
  ];
  return { initial, states, next, mistakes };
}

type StateSource<S extends Scope, State> = NoInfer<State> | TextPath<S> | Computed<S, string>;

/** A state's own name is that state. Any other text is a path. */
function stateOperand(machine: Machine, source: unknown): Operand {
  return operand(machine.next.has(source) ? () => source : source);
}

function illegalStep(machine: Machine, from: unknown, to: unknown): FieldFailure | undefined {
  const allowed = machine.next.get(from);
  if (!allowed)
    return {
      code: "UNKNOWN_STATE",
      message: "The present state is not a declared one.",
      expected: machine.states,
      actual: from,
    };
  if (allowed.includes(to as string)) return undefined;
  return {
    code: "ILLEGAL_TRANSITION",
    message: "The present state does not lead to this one.",
    expected: allowed,
    actual: to,
  };
}

/** The machine allows this one step. A step from no known state fails. */
export function transition<S extends Scope, State extends string>(
  id: string,
  options: { machine: Machine<State>; from: StateSource<S, State>; to: StateSource<S, State> } & RuleOptions<S>,
): Rule {
  const { machine } = options;
  const [from, to] = [stateOperand(machine, options.from), stateOperand(machine, options.to)];
  const reads = pathsOf(to, from);
  return createRule(
    id,
    options,
    { kind: "transition", level: "L5", reads, mistakes: machine.mistakes },
    (run, applies) => {
      const [subject] = reads;
      for (const { at } of subject ? run.select(subject) : [{ at: undefined }]) {
        const target = applies(at) ? readOne(to, run, at) : undefined;
        const failure = target !== undefined && illegalStep(machine, readOne(from, run, at), target);
        if (failure) run.fail({ ...failure, path: subject && pointerOf(subject, at) });
      }
    },
  );
}

/** A list of states is a walk through the machine: on from the state `from`, or else starting with the initial one. */
export function sequence<S extends Scope, State extends string>(
  id: string,
  states: TextPath<S>,
  options: { machine: Machine<State>; from?: StateSource<S, State> } & RuleOptions<S>,
): Rule {
  const { machine } = options;
  const path = parsePath(states);
  const from = options.from === undefined ? undefined : stateOperand(machine, options.from);
  const reads = [innermostList(path), path, ...pathsOf(from)];
  return createRule(
    id,
    options,
    { kind: "sequence", level: "L5", reads, mistakes: machine.mistakes },
    (run, applies) => {
      for (const list of run.select(innermostList(path)).filter(({ at }) => applies(at))) {
        const walk = run.select(path, list.at).filter(({ value }) => !isAbsent(value));
        for (const [index, { value, at }] of walk.entries()) {
          const failure =
            index > 0 || from
              ? illegalStep(machine, walk[index - 1]?.value ?? (from && readOne(from, run, at)), value)
              : value !== machine.initial && {
                  code: "ILLEGAL_TRANSITION",
                  message: "The walk starts in the wrong state.",
                  expected: machine.initial,
                  actual: value,
                };
          if (failure) run.fail({ ...failure, path: pointerOf(path, at) });
        }
      }
    },
  );
}
