import type { Contract } from "../../contract/contract.ts";
import type { Choice, Ending, ResponseState } from "../../providers/provider.ts";
import { readResponse } from "../../providers/read-response.ts";
import { isAbsent } from "../../values/json.ts";
import { type Issue, issueOf } from "../checks/issue.ts";
import type { CheckedRequest } from "../request/request.ts";
import { type ParsedAnswer, parseAnswer } from "./parse-answer.ts";
import { selectedCalls, selectedChoice } from "./selection.ts";

type Selected = ParsedAnswer & { toolCallId?: string };
export type Answer = Selected & { state: ResponseState; model: string | undefined };

const NO_RESPONSE = { state: "unknown", model: undefined } as const;

const STOPS = {
  refused: ["REFUSED", "The model or a filter refused to answer."],
  incomplete: ["INCOMPLETE", "The model did not finish its answer."],
  failed: ["PROVIDER_FAILED", "The provider gave no answer."],
} as const;

function stateIssue(
  code: string,
  message: string,
  expected: unknown,
  actual: unknown,
  advice: Issue["advice"],
): { issue: Issue } {
  return { issue: issueOf({ rule: "response", level: "L0", code, message, expected, actual }, advice) };
}

/** Finds the one answer in a request and parses it, or says why there is none. */
export function readAnswer(contract: Contract, request: CheckedRequest): Answer {
  if (isAbsent(request.response)) {
    return Object.assign(parseAnswer(request.output, request.flaw, contract), NO_RESPONSE);
  }
  const { model, choices } = readResponse(request.response, request.httpStatus ?? undefined);
  const choice = selectedChoice(choices, request);
  const { ending } = choice ?? choices.find((each) => each.ending.state !== "completed") ?? choices[0];
  const several = "The response has several choices, and `choiceIndex` selects none of them.";
  const answer =
    stopOf(ending) ??
    (choice ? answerOf(choice, contract, request) : stateIssue("AMBIGUOUS_ANSWER", several, 1, choices.length, "no"));
  return { state: ending.state, model, ...answer };
}

function stopOf({ state, advice, reason }: Ending): { issue: Issue } | undefined {
  if (state === "completed" || state === "unknown") return undefined;
  const [code, message] = STOPS[state];
  return stateIssue(code, message, "completed", reason ?? state, advice);
}

function answerOf(choice: Choice, contract: Contract, request: CheckedRequest): Selected {
  const { toolCallId, toolCallIndex } = request;
  const calls = selectedCalls(choice, request, contract.tool);
  const [call] = calls;
  if (calls.length > 1) {
    const message = "The response has several tool calls, and no `toolCallId` or `toolCallIndex` selects one.";
    return stateIssue("AMBIGUOUS_ANSWER", message, 1, calls.length, "reask");
  }
  const wanted = contract.tool ?? toolCallId ?? toolCallIndex;
  if (!call && !isAbsent(wanted)) {
    const names = choice.toolCalls.map(({ name }) => name);
    return stateIssue("NO_ANSWER", "The expected tool call is not in the response.", wanted, names, "reask");
  }

  const hasNoArguments = call !== undefined && (isAbsent(call.input) || call.input === "");
  const answer = parseAnswer(hasNoArguments ? {} : (call?.input ?? choice.content), request.flaw, contract);
  const isWhole = answer.issue
    ? answer.issue.finding.code !== "CUT_OFF"
    : answer.repairs.length === 0 && !hasNoArguments;
  if (choice.ending.state === "completed" || isWhole) return { ...answer, toolCallId: call?.id };
  const message = "The response does not say that the model finished, and the answer is not whole as it stands.";
  return stateIssue("INCOMPLETE", message, "bare, whole JSON", "no stop signal", answer.issue ? "change" : "reask");
}
