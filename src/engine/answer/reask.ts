import { type Body, chatFollowUp } from "../../providers/provider.ts";
import { readResponse } from "../../providers/read-response.ts";
import { canonicalJson } from "../../values/json.ts";
import { parseJson } from "../../values/parse-json.ts";
import type { Verdict } from "../verdict/verdict.ts";

/** What a model is asked with. On the first attempt, there is nothing to add. */
export interface Prompting<Message = never> {
  /** From 1. */
  attempt: number;
  /** The latest answer and what was wrong with it, in its provider's shape. Append it to your messages. */
  followUp: Message[];
  /** The same findings as one text. */
  feedback: string | undefined;
}

export interface Asked<Value, Answer> {
  /** The last attempt's. */
  verdict: Verdict<Value>;
  attempts: { answer: Answer; verdict: Verdict<Value> }[];
  ended: "accepted" | "not retryable" | "answer repeated" | "out of attempts";
}

export const DEFAULT_ATTEMPTS = 3;

/** An answer by its meaning: ids, spacing and key order differ between two generations of the same thing. */
function gist(answer: unknown): string {
  const meaning = (part: unknown): unknown =>
    typeof part === "string" ? (parseJson(part, () => {}) ?? part.trim()) : part;
  if (typeof answer === "string") return canonicalJson(meaning(answer));
  const { content, toolCalls } = readResponse(answer).choices[0];
  return canonicalJson(
    toolCalls.length > 0 ? toolCalls.map(({ name, input }) => [name, meaning(input)]) : meaning(content),
  );
}

/** Generates and judges until an answer is accepted, or asking again cannot help. An answer is text or a response body. */
export async function reask<Value, Answer>(
  generate: (prompting: Prompting<Body>) => Answer | PromiseLike<Answer>,
  judge: (answer: Answer) => Promise<Verdict<Value>>,
  maxAttempts: number = DEFAULT_ATTEMPTS,
): Promise<Asked<Value, Answer>> {
  if (!Number.isInteger(maxAttempts) || maxAttempts < 1) throw new RangeError("maxAttempts must be 1, 2, 3, ...");
  const attempts: Asked<Value, Answer>["attempts"] = [];
  const seen = new Set<string>();
  for (let prompting: Prompting<Body> = { attempt: 1, followUp: [], feedback: undefined }; ; ) {
    const answer = await generate(prompting);
    const verdict = await judge(answer);
    attempts.push({ answer, verdict });
    const end = (ended: Asked<Value, Answer>["ended"]): Asked<Value, Answer> => ({ verdict, attempts, ended });
    const { advice, feedback } = verdict.retry;
    if (verdict.decision === "PASS" || verdict.decision === "REPAIR") return end("accepted");
    if (advice !== "reask" || feedback === undefined) return end("not retryable");
    if (seen.size === seen.add(gist(answer)).size) return end("answer repeated");
    if (attempts.length === maxAttempts) return end("out of attempts");
    const followUp =
      typeof answer === "string"
        ? chatFollowUp({ content: answer }, { toolCalls: [] }, feedback)
        : readResponse(answer).followUp(feedback);
    prompting = { attempt: attempts.length + 1, followUp, feedback };
  }
}
