export interface MachineDefinition<State extends string> {
  initial: NoInfer<State>;
  transitions: Record<State, readonly NoInfer<State>[]>;
}

export interface Machine<State extends string = string> {
  definition: unknown;
  initial: State;
  states: State[];
  next: ReadonlyMap<unknown, readonly State[]>;
  mistakes: string[];
}

/**
 * Declares the states of something, and where each may lead. A final state leads to `[]`.
 *
 * @example
 * const orderStates = defineMachine({ initial: "OPEN", transitions: { OPEN: ["PAID"], PAID: [] } });
 */
export function defineMachine<const State extends string>(definition: MachineDefinition<State>): Machine<State> {
  const { initial, transitions } = definition;
  const states = Object.keys(transitions) as State[];
  const next = new Map(states.map((state) => [state, transitions[state]]));

  const reached = new Set([initial]);
  for (const state of reached) {
    for (const target of next.get(state) ?? []) reached.add(target);
  }
  const named = new Set([initial, ...[...next.values()].flat()]);
  const undeclared = [...named].filter((state) => !next.has(state));
  const unreached = states.filter((state) => !reached.has(state));
  const mistakes = [
    ...undeclared.map((state) => `state "${state}" is not declared.`),
    ...unreached.map((state) => `state "${state}" cannot be reached from "${initial}".`),
  ];
  return { definition, initial, states, next, mistakes };
}
