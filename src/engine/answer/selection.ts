import type { Choice, ToolCall } from "../../providers/provider.ts";
import { isAbsent } from "../../values/json.ts";
import type { CheckedRequest } from "../request/request.ts";

/** The one choice of a response that the request means, if it means one. */
export function selectedChoice(choices: Choice[], { choiceIndex, toolCallId }: CheckedRequest): Choice | undefined {
  if (!isAbsent(choiceIndex)) return choices[choiceIndex];
  if (choices.length === 1) return choices[0];
  const withCall = choices.filter(({ toolCalls }) => toolCalls.some(({ id }) => toolCallId && id === toolCallId));
  return withCall.length === 1 ? withCall[0] : undefined;
}

/** The tool calls that fit the request and, if the contract names one, the tool. */
export function selectedCalls(
  choice: Choice,
  { toolCallId, toolCallIndex }: CheckedRequest,
  tool?: string,
): ToolCall[] {
  const fits = (wanted: unknown, actual: unknown): boolean => isAbsent(wanted) || wanted === actual;
  return choice.toolCalls.filter(
    ({ name, id }, index) => fits(tool, name) && fits(toolCallId, id) && fits(toolCallIndex, index),
  );
}
