export const STATUSES = {
  INVALID_REQUEST: 400,
  UNAUTHENTICATED: 401,
  FORBIDDEN: 403,
  WRONG_REGION: 403,
  NOT_FOUND: 404,
  UNKNOWN_CONTRACT: 404,
  IN_FLIGHT: 409,
  CONFLICT: 409,
  OPERATION_CHANGED: 409,
  TOO_LARGE: 413,
  INVALID_CONTEXT: 422,
  INVALID_RECORD: 422,
  IDEMPOTENCY_KEY_REUSED: 422,
  SCHEMA_NOT_EXPRESSIBLE: 422,
  INTERNAL: 500,
  STORE_UNAVAILABLE: 503,
  LOOKUP_UNAVAILABLE: 503,
  UPSTREAM_UNAVAILABLE: 503,
} as const;

/**
 * What kind of `Problem` it is. Each code has one HTTP status.
 *
 * @example
 * const WORTH_RETRYING: ProblemCode[] = ["IN_FLIGHT", "STORE_UNAVAILABLE"];
 */
export type ProblemCode = keyof typeof STATUSES;

/**
 * The body of an error response (RFC 9457).
 *
 * @example
 * if (!response.ok) {
 *   const { code, detail } = (await response.json()) as ProblemBody;
 *   console.error(code, detail);
 * }
 */
export type ProblemBody = {
  type: string;
  title: string;
  status: number;
  code: ProblemCode;
  detail: string;
  /** How many seconds to wait, where a store is overloaded. */
  retryAfter?: number | undefined;
};

/**
 * A fault of the request or the service. A rejected output is never one: that is a verdict.
 *
 * @example
 * try {
 *   judge(contract, {});
 * } catch (error) {
 *   if (error instanceof Problem) console.error(error.status, error.code); // 400 INVALID_REQUEST
 * }
 */
export class Problem extends Error {
  override readonly name = "Problem";
  readonly code: ProblemCode;
  readonly status: number;
  /** In seconds. */
  readonly retryAfter: number | undefined;

  constructor(code: ProblemCode, detail: string, options?: ErrorOptions & { retryAfter?: number }) {
    super(detail, options);
    this.retryAfter = options?.retryAfter;
    this.code = code;
    this.status = STATUSES[code];
  }

  /** The RFC 9457 body. */
  toJSON(): ProblemBody {
    const words = this.code.toLowerCase().split("_");
    return {
      type: `urn:assay:problem:${words.join("-")}`,
      title: words.join(" "),
      status: this.status,
      code: this.code,
      detail: this.message,
      retryAfter: this.retryAfter,
    };
  }
}

/** Runs `work`, and gives back a `Problem` instead of throwing it, so that one item's problem does not fail its batch. */
export function attempt<Result>(work: () => Result): Result | Problem {
  try {
    return work();
  } catch (error) {
    return asProblem(error);
  }
}

/** For `catch`: gives a `Problem` back, and throws anything else on. */
export function asProblem(error: unknown): Problem {
  if (error instanceof Problem) return error;
  throw error;
}

export function orThrow<Result>(result: Result | Problem | undefined): Result {
  if (result === undefined) throw new Error("A job has no result.");
  if (result instanceof Problem) throw result;
  return result;
}
