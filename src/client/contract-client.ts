import type { ContractInfo } from "../contract/describe.ts";
import type { Asking } from "../engine/answer/reask.ts";
import { type Prompting, reask } from "../engine/answer/reask.ts";
import type { ValidationRequest } from "../engine/request/request.ts";
import type { Verdict } from "../engine/verdict/verdict.ts";
import { readResponse } from "../providers/read-response.ts";
import { FIRST_TRY_HEADER, freshKey } from "../values/fresh-key.ts";
import type { ProblemBody } from "../values/problem.ts";
import { MINUTE } from "../values/time.ts";
import type { Settling } from "./settle.ts";
import { settling } from "./settle.ts";
import { type Connection, GateError, mayRetry, pause, send } from "./transport.ts";

/**
 * What `ask` takes: how to call your model, and what its answers are judged with.
 *
 * @example
 * const options: AskOptions<string, never> = {
 *   source: receiptText,
 *   generate: ({ feedback }) => callModel(receiptText, feedback),
 *   maxAttempts: 2,
 * };
 */
export interface AskOptions<Answer, Message>
  extends Pick<ValidationRequest, "source" | "messages" | "context" | "confirmed" | "meta" | "dryRun"> {
  /** Calls your model, and gives its text or the provider's whole response. */
  generate(prompting: Prompting<Message>): Answer | PromiseLike<Answer>;
  /** The default is 3. */
  maxAttempts?: number;
}

/**
 * Judges outputs with one of the gate's contracts.
 *
 * @example
 * const refunds = gate.contract<typeof refund>("refund");
 * const verdict = await refunds.validate({ output, context: { actor: "ada", requestId: "r-1" } });
 * if (verdict.decision === "PASS" || verdict.decision === "REPAIR") console.log(verdict.value.refundAmount);
 */
export interface ContractClient<Value, Answered = Verdict<Value>> extends Settling {
  /** Throws a `GateError` if there is no verdict. */
  validate(request: ValidationRequest): Promise<Answered>;
  /** An item that got no verdict gives a `GateError` in its place. */
  validateBatch(requests: readonly ValidationRequest[]): Promise<(Answered | GateError)[]>;
  /** Generates, validates and asks the model again, until an answer is accepted or that cannot help. */
  ask<Answer extends string | object, Message = never>(
    options: AskOptions<Answer, Message>,
  ): Promise<Asking<Answered, Answer>>;
  /** Its rules and tools. The answer is kept for a minute. */
  describe(): Promise<ContractInfo>;
}

/** With a key, a retry after a lost reply gets the first verdict instead of DUPLICATE. A dry run needs none. */
function withKey(request: ValidationRequest): ValidationRequest {
  return request.dryRun || request.idempotencyKey ? request : { ...request, idempotencyKey: freshKey() };
}

/** A key of the caller's own may have been sent before. */
function firstTryOf(requests: readonly ValidationRequest[]): Record<string, string> {
  return requests.some(({ idempotencyKey }) => idempotencyKey) ? {} : { [FIRST_TRY_HEADER]: "true" };
}

type Result<Value> = Verdict<Value> | GateError;

function isVerdict(answer: unknown): boolean {
  const { decision, value } = (answer ?? {}) as { decision?: string; value?: unknown };
  if (decision === "PASS" || decision === "REPAIR") return value !== undefined;
  return decision === "BLOCK" || decision === "ESCALATE";
}

function asResult<Value>(answer: unknown): Result<Value> {
  if (isVerdict(answer)) return answer as Verdict<Value>;
  const problem = answer as ProblemBody | undefined;
  return new GateError(problem?.code ? problem : { code: "UNREACHABLE", detail: "The answer is not a verdict." });
}

/** Sends a batch once. If it fails as a whole, each item gets an error of its own, to carry that item's key. */
async function sendBatch<Value>(
  connection: Connection,
  path: string,
  items: ValidationRequest[],
  headers: Record<string, string>,
): Promise<Result<Value>[]> {
  const sending = send<{ results?: unknown[] }>(connection, "POST", path, { body: { items }, headers });
  const answer = await sending.catch((error: GateError) => error);
  if (answer instanceof Error) return items.map(() => new GateError({ ...answer, detail: answer.message }));
  return items.map((_, position) => asResult(answer.results?.[position]));
}

export function contractClient<Value>(connection: Connection, name: string): ContractClient<Value> {
  const base = `/v1/contracts/${encodeURIComponent(name)}`;
  const path = `${base}/validate`;
  let described: { info: ContractInfo; at: number } | undefined;

  async function describe(): Promise<ContractInfo> {
    if (described && Date.now() - described.at < MINUTE) return described.info;
    described = { info: await send(connection, "GET", base), at: Date.now() };
    return described.info;
  }

  /** Asking again throws the whole reply away, so a toolset must not claim some of its calls. */
  async function judgeAnswer(request: ValidationRequest, answer: string | object): Promise<Verdict<Value>> {
    if (typeof answer === "string") return validate({ ...request, output: answer });
    const isSeveral = readResponse(answer).choices.some(({ toolCalls }) => toolCalls.length > 1);
    const isToolset = isSeveral && (await describe()).tools !== undefined;
    return validate({ ...request, response: answer, turn: isToolset ? "allOrNone" : undefined });
  }

  async function validate(request: ValidationRequest): Promise<Verdict<Value>> {
    const { idempotencyKey, ...body } = withKey(request);
    const headers = idempotencyKey ? { "idempotency-key": JSON.stringify(idempotencyKey) } : undefined;
    const sending = send(connection, "POST", path, {
      body,
      headers,
      firstHeaders: firstTryOf([request]),
      isRepeatable: true,
    });
    const result = await sending.then(asResult<Value>, (error: GateError) => error);
    if (result instanceof Error) throw Object.assign(result, { idempotencyKey });
    return result;
  }

  async function validateBatch(requests: readonly ValidationRequest[]): Promise<Result<Value>[]> {
    const results: Result<Value>[] = [];
    let waiting = requests.map((request, index) => ({ index, request: withKey(request) }));
    for (let retriesSoFar = 0; waiting.length > 0; retriesSoFar++) {
      const asked = waiting.map(({ index }) => (results[index] as GateError | undefined)?.retryAfter ?? 0);
      if (retriesSoFar > 0) await pause(retriesSoFar - 1, Math.max(...asked));
      const sent = waiting;
      const items = sent.map(({ request }) => request);
      const headers = retriesSoFar === 0 ? firstTryOf(requests) : {};
      const answers = await sendBatch<Value>(connection, `${path}/batch`, items, headers);
      waiting = [];
      for (const [position, item] of sent.entries()) {
        const result = answers[position] as Result<Value>;
        results[item.index] = result;
        if (!(result instanceof GateError)) continue;
        result.idempotencyKey = item.request.idempotencyKey ?? undefined;
        if (mayRetry(result, retriesSoFar, connection)) waiting.push(item);
      }
    }
    return results;
  }

  return {
    validate,
    validateBatch,
    describe,
    ...settling(connection),
    ask: ({ generate, maxAttempts, ...request }) =>
      reask(
        (prompting) => generate(prompting as Prompting),
        (answer) => judgeAnswer(request, answer),
        maxAttempts,
      ),
  };
}
