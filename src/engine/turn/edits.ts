import type { ToolCall } from "../../providers/provider.ts";
import { readResponse } from "../../providers/read-response.ts";
import { canonicalJson, mapChildren, stringifyJson } from "../../values/json.ts";
import { parsePath } from "../../values/path.ts";
import { withoutReasoning } from "../../values/reasoning-marks.ts";
import { parseAnswer } from "../answer/parse-answer.ts";
import { pendingCall } from "../conversation/conversation.ts";
import { redactorFor } from "../verdict/secrets.ts";
import type { Verdict } from "../verdict/verdict.ts";
import { inWrittenTypes } from "./hand-on.ts";
import type { Attempted } from "./step.ts";
import type { Treatment } from "./treatment.ts";

/** What changes in the model's reply before the caller gets it. All else stays. */
export interface Edits {
  /** The accepted JSON, in place of all text. */
  answer: string | undefined;
  /** By the index of each call: its arguments as JSON, if they are not those that the model wrote. */
  arguments: (string | undefined)[];
  /** For text beside the calls. */
  redact(text: string): string;
  /** For what the provider's own tools were asked. */
  redactIn(value: unknown): unknown;
  /** Reasoning may repeat a private field, in any words. */
  hidesReasoning: boolean;
  /** The reply follows messages that the caller has not seen, so a signature on its thinking would not hold. */
  followsHidden: boolean;
}

function editedArguments(call: ToolCall, verdict: Verdict | undefined): string | undefined {
  if (!verdict) return undefined;
  const written = pendingCall(call).arguments;
  const toRun = inWrittenTypes(verdict.value, written);
  return canonicalJson(toRun) === canonicalJson(written) ? undefined : stringifyJson(toRun);
}

/** What the model wrote as JSON in any attempt. */
function outputsIn(attempts: Attempted[]): unknown[] {
  const choices = attempts.map(({ answer }) => readResponse(answer).choices[0]);
  const texts = choices.flatMap(({ content, toolCalls }) => [content, ...toolCalls.map(({ input }) => input)]);
  const answers = texts.map((text) => parseAnswer(text, undefined, { allowProse: true }));
  return answers.flatMap((answer) => (answer.issue ? [] : [answer.json]));
}

export function editsFor(attempts: Attempted[], { privatePaths }: Treatment): Edits {
  const { answer, verdict } = attempts.at(-1) as Attempted;
  const { toolCalls } = readResponse(answer).choices[0];
  const hidesReasoning = privatePaths.length > 0;
  const blank = redactorFor(hidesReasoning ? outputsIn(attempts) : [], privatePaths.map(parsePath));
  const redact = (text: string): string => (hidesReasoning ? blank(withoutReasoning(text)) : text);
  const redactIn = (value: unknown): unknown =>
    typeof value === "string" ? blank(value) : mapChildren(value, redactIn);
  return {
    answer: verdict && !verdict.calls ? stringifyJson(verdict.value) : undefined,
    arguments: toolCalls.map((call, index) => editedArguments(call, verdict?.calls?.[index])),
    redact,
    redactIn,
    hidesReasoning,
    followsHidden: attempts.length > 1,
  };
}
