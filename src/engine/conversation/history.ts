import type { PastCall } from "../../contract/rule.ts";
import type { Choice } from "../../providers/provider.ts";
import { canonicalJson, isAbsent } from "../../values/json.ts";
import type { CheckedRequest } from "../request/request.ts";
import { conversationOf, type Passage, pendingCall } from "./conversation.ts";

/** The conversation as it stood for one call. */
export interface History {
  passages: Passage[];
  /** With those that come before it in its own turn. */
  calls: PastCall[];
}

/** `choice` is the response's, if the request has one. */
export function historyOf(request: CheckedRequest, choice: Choice | undefined): History | undefined {
  const { messages, toolCallId, toolCallIndex } = request;
  if (!messages) return undefined;
  const { passages, calls, answer } = conversationOf(messages);
  const turn = (choice ?? answer)?.toolCalls ?? [];
  const all = choice ? [...calls, ...turn.map(pendingCall)] : calls;

  const given = canonicalJson(pendingCall({ id: undefined, name: undefined, input: request.output }).arguments);
  const turnStart = all.length - turn.length;
  const isJudged = ({ id, tool, state, arguments: written }: PastCall, index: number): boolean => {
    if (state !== "pending") return false;
    if (!isAbsent(toolCallIndex)) return index === turnStart + toolCallIndex;
    if (!isAbsent(toolCallId)) return id === toolCallId;
    if (index < turnStart) return false;
    return isAbsent(request.output) ? index === turnStart : tool === request.tool && canonicalJson(written) === given;
  };
  const own = all.findLastIndex(isJudged);
  if (own === -1) return { passages, calls: all };
  // A later call of the same turn may have run already, if this one waited for approval.
  return { passages, calls: all.filter(({ state }, index) => index < own || state !== "pending") };
}
