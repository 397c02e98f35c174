import type { Feedback } from "../../providers/provider.ts";
import { type Body, chatFollowUp } from "../../providers/provider.ts";
import { readResponse } from "../../providers/read-response.ts";
import { canonicalJson } from "../../values/json.ts";
import { parseJson } from "../../values/parse-json.ts";
import type { Verdict } from "../verdict/verdict.ts";

/**
 * What a model is asked with. On the first attempt, there is nothing to add.
 * @example generate: ({ followUp }) => openai.chat.completions.create({ model, messages: [...messages, ...followUp] })
 */
export interface Prompting<Message = never> {
  /** From 1. */
  attempt: number;
  /** The latest answer and what was wrong with it, in its provider's shape. Append it to your messages. */
  followUp: Message[];
  /** The same findings as one text. */
  feedback: string | undefined;
}

/**
 * What came of asking a model until its answer was accepted.
 * @example const { verdict, ended } = await client.contract("refund").ask({ generate, context });
 */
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

/** As much of a verdict as tells whether, and how, to ask again. */
export type Advised = Pick<Verdict, "decision" | "retry" | "calls">;

export interface Asking<Each, Answer> {
  verdict: Each;
  attempts: { answer: Answer; verdict: Each }[];
  ended: Asked<unknown, Answer>["ended"];
}

/** Generates and judges until an answer is accepted, or asking again cannot help. An answer is text or a response body. */
export async function reask<Each extends Advised, Answer>(
  generate: (prompting: Prompting<Body>) => Answer | PromiseLike<Answer>,
  judge: (answer: Answer, attempt: number) => Promise<Each>,
  maxAttempts: number = DEFAULT_ATTEMPTS,
): Promise<Asking<Each, Answer>> {
  if (!Number.isInteger(maxAttempts) || maxAttempts < 1) throw new RangeError("maxAttempts must be 1, 2, 3, ...");
  const attempts: Asking<Each, Answer>["attempts"] = [];
  const seen = new Set<string>();
  let prompting: Prompting<Body> = { attempt: 1, followUp: [], feedback: undefined };
  while (true) {
    const answer = await generate(prompting);
    const verdict = await judge(answer, prompting.attempt);
    attempts.push({ answer, verdict });
    const { advice, feedback } = verdict.retry;
    if (verdict.decision === "PASS" || verdict.decision === "REPAIR") return { verdict, attempts, ended: "accepted" };
    if (advice !== "reask" || feedback === undefined) return { verdict, attempts, ended: "not retryable" };
    const meaning = gist(answer);
    if (seen.has(meaning)) return { verdict, attempts, ended: "answer repeated" };
    if (attempts.length === maxAttempts) return { verdict, attempts, ended: "out of attempts" };
    seen.add(meaning);
    prompting = { attempt: attempts.length + 1, followUp: followUpTo(answer, verdict), feedback };
  }
}

/** Each call of a turn is told its own reasons. */
export function feedbackOf({ retry, calls }: Advised): Feedback {
  return (index) => (index === undefined ? undefined : calls?.[index]?.retry.feedback) ?? retry.feedback ?? "";
}

export function followUpTo(answer: unknown, verdict: Advised): Body[] {
  if (typeof answer === "string") return chatFollowUp({ content: answer }, { toolCalls: [] }, feedbackOf(verdict));
  return readResponse(answer).followUp(feedbackOf(verdict));
}
