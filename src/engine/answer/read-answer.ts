import type { Contract } from "../../contract/contract.ts";
import type { Choice, Ending, ResponseState, ToolCall } from "../../providers/provider.ts";
import { type Reading, readResponse } from "../../providers/read-response.ts";
import { isAbsent } from "../../values/json.ts";
import { type Issue, issueOf } from "../checks/issue.ts";
import { conversationOf, pendingCall } from "../conversation/conversation.ts";
import type { CheckedRequest } from "../request/request.ts";
import type { Finding } from "../verdict/verdict.ts";
import { type ParsedAnswer, parseAnswer } from "./parse-answer.ts";
import { selectedCalls, selectedChoice } from "./selection.ts";

type Selected = ParsedAnswer & { call?: ToolCall };

export type Answer = Selected & {
  state: ResponseState;
  model: string | undefined;
  /** Of a response. */
  choice?: Choice;
};

const STOPS = {
  refused: { code: "REFUSED", message: "The model or a filter refused to answer." },
  incomplete: { code: "INCOMPLETE", message: "The model did not finish its answer." },
  failed: { code: "PROVIDER_FAILED", message: "The provider gave no answer." },
};

function noAnswer(
  details: Pick<Finding, "code" | "message" | "expected" | "actual">,
  advice: Issue["advice"],
): Selected {
  return { issue: issueOf({ rule: "response", level: "L0", ...details }, advice) };
}

/** The choices of the request's response or, without one, the model's turn at the end of its messages. */
export function readChoices({ response, httpStatus, messages }: CheckedRequest): Pick<Reading, "model" | "choices"> {
  const answer = isAbsent(response) && messages ? conversationOf(messages).answer : undefined;
  return answer ? { model: undefined, choices: [answer] } : readResponse(response, httpStatus ?? undefined);
}

/** Finds the one answer in a request and parses it, or says why there is none. */
export function readAnswer(contract: Contract, request: CheckedRequest): Answer {
  if (!isAbsent(request.output)) {
    const call = request.turn
      ? { id: request.toolCallId ?? undefined, name: request.tool ?? "", input: request.output }
      : undefined;
    const answer = contract.unchecked
      ? uncheckedAnswer(contract, call)
      : parseAnswer(request.output, request.flaw, contract);
    return { state: "unknown", model: undefined, ...answer, call };
  }
  const { model, choices } = readChoices(request);
  const choice = selectedChoice(choices, request);
  const { ending } = choice ?? choices.find((each) => each.ending.state !== "completed") ?? choices[0];
  const answer = stopOf(ending) ?? (choice ? answerOf(choice, contract, request) : noChoiceAmong(choices));
  const call = answer.call ?? (request.turn && choice ? callOfTask(choice, request) : undefined);
  return { state: ending.state, model, ...answer, call, choice: isAbsent(request.response) ? undefined : choice };
}

function callOfTask(
  { toolCalls, builtInCalls = [] }: Choice,
  { tool, toolCallIndex }: CheckedRequest,
): ToolCall | undefined {
  return isAbsent(tool) ? undefined : [...toolCalls, ...builtInCalls][toolCallIndex ?? 0];
}

/** Text, or a call to a tool that has no contract. */
function uncheckedAnswer({ unchecked }: Contract, call: ToolCall | undefined): Selected {
  if (!call) return { json: null, repairs: [] };
  if (unchecked === "all" || unchecked?.includes(call.name ?? ""))
    return { json: pendingCall(call).arguments, repairs: [] };
  const message = "This tool may not be called.";
  return noAnswer({ code: "UNKNOWN_TOOL", message, expected: "a tool of the toolset", actual: call.name }, "reask");
}

function stopOf({ state, advice, reason }: Ending): Selected | undefined {
  if (state === "completed" || state === "unknown") return undefined;
  return noAnswer({ ...STOPS[state], expected: "completed", actual: reason ?? state }, advice);
}

function noChoiceAmong(choices: Choice[]): Selected {
  const message = "The response has several choices, and `choiceIndex` selects none of them.";
  return noAnswer({ code: "AMBIGUOUS_ANSWER", message, expected: 1, actual: choices.length }, "no");
}

function answerOf(choice: Choice, contract: Contract, request: CheckedRequest): Selected {
  const isSelecting = !isAbsent(request.toolCallId ?? request.toolCallIndex);
  const isLeftOut = isAbsent(request.tool) && isSelecting;
  if (contract.unchecked && !isLeftOut) return uncheckedAnswer(contract, callOfTask(choice, request));

  const calls = selectedCalls(choice, request, contract.tool);
  if (calls.length > 1) {
    const message = "The response has several tool calls, and no `toolCallId` or `toolCallIndex` selects one.";
    return noAnswer({ code: "AMBIGUOUS_ANSWER", message, expected: 1, actual: calls.length }, "reask");
  }
  const [call] = calls;
  const wanted = contract.tool ?? request.toolCallId ?? request.toolCallIndex;
  if (!call && !isAbsent(wanted)) {
    const message = "The expected tool call is not in the response.";
    const names = choice.toolCalls.map(({ name }) => name);
    return noAnswer({ code: "NO_ANSWER", message, expected: wanted, actual: names }, "reask");
  }

  const hasNoArguments = call !== undefined && (isAbsent(call.input) || call.input === "");
  const answer = parseAnswer(hasNoArguments ? {} : (call?.input ?? choice.content), request.flaw, contract);
  const isWhole = answer.issue
    ? answer.issue.finding.code !== "CUT_OFF"
    : answer.repairs.length === 0 && !hasNoArguments;
  // A caller who puts an answer into the conversation has taken it for finished.
  const isFinished = choice.ending.state === "completed" || isAbsent(request.response);
  if (isFinished || isWhole) return { ...answer, call };
  const message = "The response does not say that the model finished, and the answer is not whole as it stands.";
  const advice = answer.issue ? "change" : "reask";
  return noAnswer({ code: "INCOMPLETE", message, expected: "bare, whole JSON", actual: "no stop signal" }, advice);
}
