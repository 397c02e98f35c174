import { readsAsFailure } from "../engine/conversation/errors.ts";
import type { ValidationRequest } from "../engine/request/request.ts";
import { argumentsToRun } from "../engine/turn/hand-on.ts";
import { isAccepted, type Stopped, type Verdict } from "../engine/verdict/verdict.ts";
import { withoutMedia } from "../providers/conversation.ts";
import type { ContractClient } from "./contract-client.ts";

/**
 * The gate stopped a call, which has not run. The message is written for the model: give it as the call's result.
 * @example const result = await cancel(input).catch((error: CallStoppedError) => error.message);
 */
export class CallStoppedError extends Error {
  override readonly name = "CallStoppedError";
  readonly verdict: Stopped;

  constructor(verdict: Stopped) {
    super(verdict.retry.feedback);
    this.verdict = verdict;
  }
}

/**
 * Throw it from a guarded tool that knows that it did nothing, so that the call may be made again.
 * @example if (response.status === 402) throw new NotCarriedOut("The card was declined.");
 */
export class NotCarriedOut extends Error {
  override readonly name = "NotCarriedOut";
}

/**
 * Which tool is guarded, and by what. `Call` is what the tool gets beside its arguments.
 * @example const options: GuardOptions = { contract: gate.contract("support"), tool: "refund", context: { actor: "ada" } };
 */
export interface GuardOptions<Call = unknown> extends Pick<ValidationRequest, "meta"> {
  /** A toolset, or the tool's own contract. */
  contract: ContractClient<unknown, Verdict>;
  /** The name that the model calls it by. */
  tool: string;
  context?: Record<string, unknown> | ((call: Call) => Record<string, unknown>);
  /** Every error of this tool means that nothing was done. By default only `NotCarriedOut` does. */
  releaseOnError?: boolean;
}

/**
 * What a guarded function takes beside its arguments.
 * @example await cancel(input, { messages, toolCallId: call.id, confirm: askTheUser });
 */
export interface Occasion extends Pick<ValidationRequest, "messages" | "toolCallId"> {
  /** Asks the user, if a rule needs their yes to exactly these arguments. */
  confirm?(args: unknown, verdict: Stopped): boolean | PromiseLike<boolean>;
}

/** One call, as the gate is told of it. */
export function requestFor<Call>(
  options: GuardOptions<Call>,
  input: unknown,
  call: Call,
  occasion: Occasion,
): ValidationRequest {
  const { tool, meta, context } = options;
  const { messages, toolCallId } = occasion;
  return {
    turn: "eachCall",
    tool,
    output: input ?? {},
    toolCallId,
    messages: messages && withoutMedia(messages),
    context: typeof context === "function" ? context(call) : context,
    meta,
  };
}

export async function verdictOn(
  { contract }: Pick<GuardOptions, "contract">,
  request: ValidationRequest,
): Promise<Verdict> {
  const turn = await contract.validate(request);
  return turn.calls?.[0] ?? turn;
}

/** "failed" is an error that may have come after the effect. "unclear" is a result that reads like an error. */
export type Ending = "done" | "not done" | "failed" | "unclear";

interface Guarded<Result> {
  options: Omit<GuardOptions, "context">;
  request: ValidationRequest;
  confirm: Occasion["confirm"];
  run(input: unknown): Result | PromiseLike<Result>;
  endingOf?(result: Result): Ending | undefined;
}

/** Validates, runs, and then completes or releases. A claim whose outcome is not known stays open. */
export async function runGuarded<Result>({
  options,
  request,
  confirm,
  run,
  endingOf,
}: Guarded<Result>): Promise<Result> {
  let verdict = await verdictOn(options, request);
  if (
    !isAccepted(verdict) &&
    verdict.confirmation &&
    (await confirm?.(verdict.confirmation.arguments, verdict)) === true
  ) {
    verdict = await verdictOn(options, { ...request, confirmed: [verdict.confirmation.token] });
  }
  if (!isAccepted(verdict)) throw new CallStoppedError(verdict);

  async function settle(ending: Ending): Promise<void> {
    if (!verdict.claim || ending === "unclear" || (ending === "failed" && !options.releaseOnError)) return;
    const { complete, release } = options.contract;
    // A claim that stays open still stops a repeat, so the tool's own outcome is what the caller gets.
    await (ending === "done" ? complete : release)(verdict).catch(() => {});
  }

  let result: Result;
  try {
    result = await run(argumentsToRun(verdict, request.output));
  } catch (error) {
    await settle(error instanceof NotCarriedOut ? "not done" : "failed");
    throw error;
  }
  await settle(endingOf?.(result) ?? (readsAsFailure(result) ? "unclear" : "done"));
  return result;
}

/**
 * A function that runs only with arguments that the gate has accepted, and then settles their claim.
 * A stopped call throws a `CallStoppedError`.
 *
 * @example
 * const refund = guard(payRefund, { contract: gate.contract("support"), tool: "refund", context: { actor: "ada" } });
 * await refund(JSON.parse(call.arguments), { messages });
 */
export function guard<Input, Result>(
  run: (input: Input) => Result | PromiseLike<Result>,
  options: GuardOptions<Occasion>,
): (input: unknown, occasion?: Occasion) => Promise<Result> {
  return async (input, occasion = {}) =>
    runGuarded({
      options,
      request: requestFor(options, input, occasion, occasion),
      confirm: occasion.confirm,
      run: (accepted) => run(accepted as Input),
    });
}
