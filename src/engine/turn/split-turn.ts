import type { Contract } from "../../contract/contract.ts";
import { contractOfCall, contractsIn, isToolset, type Served } from "../../contract/toolset.ts";
import type { ToolCall } from "../../providers/provider.ts";
import { isAbsent, mapChildren } from "../../values/json.ts";
import { LIMITS } from "../../values/limits.ts";
import { Problem } from "../../values/problem.ts";
import { readChoices } from "../answer/read-answer.ts";
import { selectedCalls, selectedChoice } from "../answer/selection.ts";
import { checkContext } from "../request/context.ts";
import type { CheckedRequest } from "../request/request.ts";

/** One output, and the contract that judges it. */
export interface Task {
  contract: Contract;
  request: CheckedRequest;
  /** For a part of a turn: the request that all its parts share, and which of them this is. */
  part?: { of: CheckedRequest; index: number };
}

export const isTurn = (served: Served, request: CheckedRequest): boolean =>
  isToolset(served) || !isAbsent(request.turn);

/** A task for each call of the turn, in order. A turn with no call is one task. */
export function splitTurn(served: Served, request: CheckedRequest): Task[] {
  const taskFor = (tool: string | undefined, index = 0, selection?: Partial<CheckedRequest>): Task => {
    const contract = contractOfCall(served, tool);
    const context = contextFor(served, contract, request.context ?? {});
    // Before any call of the turn is claimed.
    checkContext(contract, context);
    const turn = request.turn ?? "eachCall";
    return { contract, request: { ...request, ...selection, tool, context, turn }, part: { of: request, index } };
  };
  if (!isAbsent(request.output)) return [taskFor(namedTool(served, request))];

  const choice = selectedChoice(readChoices(request).choices, request);
  if (!choice) return [taskFor(undefined)];
  const calls: ToolCall[] = [...selectedCalls(choice, request), ...(choice.builtInCalls ?? [])];
  if (calls.length > LIMITS.callsPerTurn)
    throw new Problem("TOO_LARGE", `The turn is past the limit of ${LIMITS.callsPerTurn} calls.`);
  if (calls.length === 0) return [taskFor(undefined)];
  const all = [...choice.toolCalls, ...(choice.builtInCalls ?? [])];
  return calls.map((call, index) => taskFor(call.name ?? "", index, { toolCallIndex: all.indexOf(call) }));
}

function namedTool(served: Served, { tool }: CheckedRequest): string {
  if (isAbsent(tool))
    throw new Problem(
      "INVALID_REQUEST",
      "Send `messages` or `response`, or name the `tool` whose arguments `output` is.",
    );
  if (!isToolset(served) && (served.tool ?? tool) !== tool)
    throw new Problem("INVALID_REQUEST", `The contract is for the tool "${served.tool}".`);
  return tool;
}

/** One context serves all tools, so each does without the facts that only the others ask for. */
export function contextFor(
  served: Served,
  contract: Contract,
  context: Record<string, unknown>,
): Record<string, unknown> {
  const declares = (each: Contract, key: string): boolean => each.context?.shape.declares(key) ?? false;
  const isForOthers = (key: string): boolean =>
    !declares(contract, key) && key !== "locale" && contractsIn(served).some((other) => declares(other, key));
  if (!contract.context) return context;
  return mapChildren(context, (fact, key) => (isForOthers(String(key)) ? undefined : fact)) as typeof context;
}
