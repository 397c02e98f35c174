import { type Asked, type Prompting, reask } from "../engine/answer/reask.ts";
import type { ValidationRequest } from "../engine/request/request.ts";
import type { Verdict } from "../engine/verdict/verdict.ts";
import type { ProblemBody } from "../values/problem.ts";
import { type Connection, GateError, mayRetry, pause, send } from "./transport.ts";

export interface AskOptions<Answer, Message> extends Pick<ValidationRequest, "source" | "context" | "meta" | "dryRun"> {
  /** Calls your model, and gives its text or the provider's whole response. */
  generate(prompting: Prompting<Message>): Answer | PromiseLike<Answer>;
  /** The default is 3. */
  maxAttempts?: number;
}

export interface ContractClient<Value> {
  /** Throws a `GateError` if there is no verdict. */
  validate(request: ValidationRequest): Promise<Verdict<Value>>;
  /** An item that got no verdict gives a `GateError` in its place. */
  validateBatch(requests: readonly ValidationRequest[]): Promise<(Verdict<Value> | GateError)[]>;
  /** Generates, validates and asks the model again, until an answer is accepted or that cannot help. */
  ask<Answer extends string | object, Message = never>(
    options: AskOptions<Answer, Message>,
  ): Promise<Asked<Value, Answer>>;
}

/** With a key, a retry after a lost reply gets the first verdict instead of DUPLICATE. A dry run needs none. */
function withKey(request: ValidationRequest): ValidationRequest {
  return request.dryRun || request.idempotencyKey ? request : { ...request, idempotencyKey: crypto.randomUUID() };
}

function asVerdict<Value>(answer: unknown): Verdict<Value> | GateError {
  const { decision, value, code } = (answer ?? {}) as { decision?: string; value?: unknown; code?: string };
  const isVerdict =
    decision === "PASS" || decision === "REPAIR"
      ? value !== undefined
      : decision === "BLOCK" || decision === "ESCALATE";
  if (isVerdict) return answer as Verdict<Value>;
  return new GateError(
    code ? (answer as ProblemBody) : { code: "UNREACHABLE", detail: "The answer is not a verdict." },
  );
}

export function contractClient<Value>(connection: Connection, name: string): ContractClient<Value> {
  const path = `/v1/contracts/${encodeURIComponent(name)}/validate`;

  async function validate(request: ValidationRequest): Promise<Verdict<Value>> {
    const { idempotencyKey, ...body } = withKey(request);
    const headers = idempotencyKey ? { "idempotency-key": JSON.stringify(idempotencyKey) } : undefined;
    const verdict = await send(connection, "POST", path, { body, headers, isRepeatable: true }).then(
      asVerdict<Value>,
      (error: GateError) => error,
    );
    if (verdict instanceof Error) throw Object.assign(verdict, { idempotencyKey });
    return verdict;
  }

  async function validateBatch(requests: readonly ValidationRequest[]): Promise<(Verdict<Value> | GateError)[]> {
    const results: (Verdict<Value> | GateError)[] = [];
    let waiting = [...requests.map(withKey).entries()];
    for (let tries = 0; waiting.length > 0; tries++) {
      if (tries > 0) await pause(tries - 1);
      const sending = send<{ results?: unknown[] }>(connection, "POST", `${path}/batch`, {
        body: { items: waiting.map(([, item]) => item) },
      });
      const answer = await sending.catch((error: GateError) => error);
      waiting = waiting.filter(([index, { idempotencyKey }], position) => {
        const result =
          answer instanceof Error
            ? new GateError({ ...answer, detail: answer.message })
            : asVerdict<Value>(answer.results?.[position]);
        results[index] = result;
        if (!(result instanceof GateError)) return false;
        result.idempotencyKey = idempotencyKey ?? undefined;
        return mayRetry(result, tries, connection);
      });
    }
    return results;
  }

  return {
    validate,
    validateBatch,
    ask: ({ generate, maxAttempts, ...request }) =>
      reask(
        (prompting) => generate(prompting as Prompting),
        (answer) =>
          validate(typeof answer === "string" ? { ...request, output: answer } : { ...request, response: answer }),
        maxAttempts,
      ),
  };
}
