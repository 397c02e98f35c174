import type { ToolCall } from "../../providers/provider.ts";
import { readResponse } from "../../providers/read-response.ts";
import { canonicalJson, isAbsent, stringifyJson } from "../../values/json.ts";
import { leavesOf } from "../../values/leaves.ts";
import { parsePath, selectFields } from "../../values/path.ts";
import { parseAnswer } from "../answer/parse-answer.ts";
import { pendingCall } from "../conversation/conversation.ts";
import type { Verdict } from "../verdict/verdict.ts";
import { argumentsToRun } from "./hand-on.ts";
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
  /** Reasoning may repeat a private field, in any words. */
  hidesReasoning: boolean;
  /** The reply follows messages that the caller has not seen, so a signature on its thinking would not hold. */
  followsHidden: boolean;
}

/** A shorter value would match all over the text. */
const MIN_SECRET_LENGTH = 3;

function editedArguments(call: ToolCall, verdict: Verdict | undefined): string | undefined {
  if (!verdict) return undefined;
  const written = pendingCall(call).arguments;
  const toRun = argumentsToRun(verdict.value, written);
  return canonicalJson(toRun) === canonicalJson(written) ? undefined : stringifyJson(toRun);
}

/** The values of private fields in any attempt, the longest first. */
function secretsIn(attempts: Attempted[], privatePaths: string[]): string[] {
  const choices = attempts.map(({ answer }) => readResponse(answer).choices[0]);
  const texts = choices.flatMap(({ content, toolCalls }) => [content, ...toolCalls.map(({ input }) => input)]);
  const outputs = texts.map((text) => parseAnswer(text, undefined, { allowProse: true }));
  const fields = outputs.flatMap((output) =>
    output.issue ? [] : privatePaths.flatMap((path) => selectFields(parsePath(path), output.json)),
  );
  const secrets = fields
    .flatMap(({ value }) => leavesOf(value))
    .filter((leaf) => !isAbsent(leaf))
    .map(String);
  return secrets.filter(({ length }) => length >= MIN_SECRET_LENGTH).sort((a, b) => b.length - a.length);
}

export function editsFor(attempts: Attempted[], { privatePaths }: Treatment): Edits {
  const { answer, verdict } = attempts.at(-1) as Attempted;
  const { toolCalls } = readResponse(answer).choices[0];
  const hidesReasoning = privatePaths.length > 0;
  const secrets = hidesReasoning ? secretsIn(attempts, privatePaths) : [];
  return {
    answer: verdict && !verdict.calls ? stringifyJson(verdict.value) : undefined,
    arguments: toolCalls.map((call, index) => editedArguments(call, verdict?.calls?.[index])),
    redact: (text) => secrets.reduce((rest, secret) => rest.replaceAll(secret, "[private]"), text),
    hidesReasoning,
    followsHidden: attempts.length > 1,
  };
}
