import type { Contract } from "../../contract/contract.ts";
import type { Parameter } from "../../contract/parameters.ts";
import { readParameter } from "../../contract/parameters.ts";
import { getKey } from "../../values/json.ts";
import { Problem } from "../../values/problem.ts";
import type { Controls, ParameterChange } from "./controls.ts";

/** The changes that bear on this contract, by the parameter's name. */
export function changesFor({ parameters }: Contract, controls: Controls): [string, ParameterChange][] {
  return Object.entries(controls.parameters ?? {}).filter(([name]) => Object.hasOwn(parameters, name));
}

function read(contract: Contract, controls: Controls): Record<string, unknown> {
  const values = {};
  for (const [name, parameter] of Object.entries(contract.parameters)) {
    const change = getKey(controls.parameters, name) as ParameterChange | undefined;
    const current = change ? readParameter(parameter, change.value) : { value: parameter.defaultValue };
    // A deploy has changed the schema. The default is not what the admin asked for, so a rule that reads it escalates.
    const refuse = (): never => {
      throw new RangeError(`The stored value of "${name}" no longer fits its schema.`);
    };
    Object.defineProperty(
      values,
      name,
      "fault" in current ? { get: refuse } : { value: current.value, enumerable: true },
    );
  }
  return Object.freeze(values);
}

const known = new WeakMap<Controls, WeakMap<Contract, Record<string, unknown>>>();

/** Each parameter's value, as rules see it. */
export function parametersOf(contract: Contract, controls: Controls): Record<string, unknown> {
  const byContract = known.getOrInsertComputed(controls, () => new WeakMap());
  return byContract.getOrInsertComputed(contract, () => read(contract, controls));
}

/** For a run with no server. A value that does not fit is the caller's mistake, and is refused. */
export function withParameters(contract: Contract, controls: Controls, values: Record<string, unknown>): Controls {
  const changes = Object.entries(values).map(([name, value]): [string, ParameterChange] => {
    const declared = getKey(contract.parameters, name) as Parameter | undefined;
    const read = declared && readParameter(declared, value);
    if (read && "fault" in read)
      throw new Problem("INVALID_REQUEST", `The value of "${name}" does not fit. ${read.fault}`);
    // The other tools of a toolset may have it.
    if (!declared && !contract.isInToolset && !contract.unchecked)
      throw new Problem("INVALID_REQUEST", `The contract has no parameter "${name}".`);
    return [name, { id: "given", value }];
  });
  return { ...controls, parameters: { ...controls.parameters, ...Object.fromEntries(changes) } };
}
