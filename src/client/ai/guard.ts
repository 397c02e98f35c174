import type { ModelMessage, Tool, ToolExecutionOptions } from "ai";
import { type Body, objectsIn } from "../../providers/provider.ts";
import { canonicalJson } from "../../values/json.ts";
import { type GuardOptions, requestFor, runGuarded, verdictOn } from "../guard.ts";

type Call = ToolExecutionOptions<unknown>;

const partsIn = (messages: ModelMessage[]): Body[] => messages.flatMap(({ content }) => objectsIn(content));

/** Whether the last message is a person's yes to this very call. */
function isApproved(input: unknown, { messages, toolCallId }: Call): boolean {
  const parts = partsIn(messages).filter((part) => part.toolCallId === toolCallId);
  const shown = parts.findLast(({ type }) => type === "tool-call");
  const request = parts.findLast(({ type }) => type === "tool-approval-request");
  if (!request || request.isAutomatic || canonicalJson(shown?.input) !== canonicalJson(input)) return false;
  const answers = partsIn(messages.slice(-1)).filter(({ type }) => type === "tool-approval-response");
  return answers.some(({ approvalId, approved }) => approvalId === request.approvalId && approved === true);
}

/** The SDK gives the calls of one step the same list of messages, which does not have them yet. */
const callsOfStep = new WeakMap<ModelMessage[], Body[]>();

/** The conversation with this call and those before it in its step, so that limits count parallel calls. */
function messagesFor(toolName: string, input: unknown, { messages, toolCallId }: Call): object[] {
  const lastTurn = partsIn(messages.slice(messages.findLastIndex(({ role }) => role === "assistant")));
  const isResumed = lastTurn.some(({ type, toolCallId: id }) => type === "tool-approval-request" && id === toolCallId);
  if (isResumed) return messages;
  const calls = callsOfStep.getOrInsertComputed(messages, () => []);
  calls.push({ type: "tool-call", toolCallId, toolName, input });
  return [...messages, { role: "assistant", content: [...calls] }];
}

/** A tool that streams has ended only with its last output. */
async function finalOutput(output: unknown): Promise<unknown> {
  if (typeof output !== "object" || output === null || !(Symbol.asyncIterator in output)) return output;
  let last: unknown;
  for await (const each of output as AsyncIterable<unknown>) last = each;
  return last;
}

/**
 * Guards a tool of the Vercel AI SDK. A stopped call is a tool error that the model reads, and a call that a rule
 * wants confirmed goes through the SDK's tool approval.
 *
 * @example
 * const tools = { refund: guard(refundTool, { contract: gate.contract("support"), tool: "refund", context: { actor: "ada" } }) };
 */
export function guard<Guarded extends Tool>(tool: Guarded, options: GuardOptions<Call>): Guarded {
  const { execute, needsApproval = false } = tool;
  if (!execute) throw new TypeError(`The tool "${options.tool}" has no \`execute\` to guard.`);

  async function needsConfirmation(input: unknown, call: Call): Promise<boolean> {
    if (typeof needsApproval === "function" ? await needsApproval(input, call) : needsApproval) return true;
    const request = { ...requestFor(options, input, call, call), dryRun: true };
    // If the gate is down, the call itself says so.
    const verdict = await verdictOn(options, request).catch(() => undefined);
    return verdict?.confirmation !== undefined;
  }

  const guarded = (input: unknown, call: Call): Promise<unknown> =>
    runGuarded({
      options,
      request: requestFor(options, input, call, { ...call, messages: messagesFor(options.tool, input, call) }),
      confirm: () => isApproved(input, call),
      run: async (accepted) => finalOutput(await execute.call(tool, accepted, call)),
    });

  return { ...tool, needsApproval: needsConfirmation, execute: guarded };
}
