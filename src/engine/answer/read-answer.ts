import type { Contract } from "../../contract/contract.ts";
import type { Choice, Ending, ResponseState } from "../../providers/provider.ts";
import { readResponse } from "../../providers/read-response.ts";
import { isAbsent } from "../../values/json.ts";
import { type Issue, issueOf } from "../checks/issue.ts";
import type { CheckedRequest } from "../request/request.ts";
import type { Finding } from "../verdict/verdict.ts";
import { type ParsedAnswer, parseAnswer } from "./parse-answer.ts";
import { selectedCalls, selectedChoice } from "./selection.ts";

type Selected = ParsedAnswer & { toolCallId?: string };
export type Answer = Selected & { state: ResponseState; model: string | undefined };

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

/** Finds the one answer in a request and parses it, or says why there is none. */
export function readAnswer(contract: Contract, request: CheckedRequest): Answer {
  if (isAbsent(request.response)) {
    return { state: "unknown", model: undefined, ...parseAnswer(request.output, request.flaw, contract) };
  }
  const { model, choices } = readResponse(request.response, request.httpStatus ?? undefined);
  const choice = selectedChoice(choices, request);
  const { ending } = choice ?? choices.find((each) => each.ending.state !== "completed") ?? choices[0];
  const answer = stopOf(ending) ?? (choice ? answerOf(choice, contract, request) : noChoiceAmong(choices));
  return { state: ending.state, model, ...answer };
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
  if (choice.ending.state === "completed" || isWhole) return { ...answer, toolCallId: call?.id };
  const message = "The response does not say that the model finished, and the answer is not whole as it stands.";
  const advice = answer.issue ? "change" : "reask";
  return noAnswer({ code: "INCOMPLETE", message, expected: "bare, whole JSON", actual: "no stop signal" }, advice);
}
