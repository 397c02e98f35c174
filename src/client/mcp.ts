import {
  answerTo,
  canElicit,
  inputRequired,
  isInputRequired,
  MESSAGES_KEY,
  type ToolError,
  toolError,
} from "../engine/turn/mcp.ts";
import type { Stopped } from "../engine/verdict/verdict.ts";
import { getKey } from "../values/json.ts";
import { CallStoppedError, type Ending, type GuardOptions, requestFor, runGuarded } from "./guard.ts";

export { type GuardOptions, NotCarriedOut } from "./guard.ts";

/** As much of the MCP SDK's context as a guard reads. */
interface ServerContext {
  mcpReq: { _meta?: unknown; envelope?: unknown; inputResponses?: unknown };
}

function endingOf(result: unknown): Ending | undefined {
  if (isInputRequired(result)) return "not done";
  return getKey(result, "isError") === true ? "failed" : undefined;
}

/**
 * Guards a tool's handler in an MCP server. A stopped call is a tool error, and a confirmation is asked for by elicitation.
 *
 * @example
 * server.registerTool("refund", { inputSchema }, guard(payRefund, { contract: gate.contract("support"), tool: "refund" }));
 */
export function guard<Input, Context extends ServerContext, Result>(
  handler: (input: Input, context: Context) => Result | PromiseLike<Result>,
  options: GuardOptions<Context>,
): (input: Input, context: Context) => Promise<Result | ToolError> {
  return async (input, context) => {
    const { _meta, envelope, inputResponses } = context.mcpReq;
    const messages = getKey(_meta, MESSAGES_KEY) as object[] | undefined;
    let unconfirmed: Stopped | undefined;
    function confirm(_args: unknown, verdict: Stopped): boolean {
      unconfirmed = verdict;
      return answerTo(verdict, inputResponses) === true;
    }

    try {
      const request = requestFor(options, input, context, { messages });
      const run = (accepted: unknown): Result | PromiseLike<Result> => handler(accepted as Input, context);
      const result = await runGuarded<Result>({ options, request, confirm, run, endingOf });
      return unconfirmed && isInputRequired(result) ? (inputRequired(unconfirmed, result) as Result) : result;
    } catch (error) {
      if (!(error instanceof CallStoppedError)) throw error;
      const { verdict } = error;
      const mayAsk =
        verdict.confirmation && answerTo(verdict, inputResponses) === undefined && canElicit(envelope) !== false;
      return mayAsk ? (inputRequired(verdict) as Result) : toolError(error.message);
    }
  };
}
