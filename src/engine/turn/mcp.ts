import { type Body, objectAt } from "../../providers/provider.ts";
import { getKey, isObject, stringifyJson } from "../../values/json.ts";
import type { Verdict } from "../verdict/verdict.ts";

// How a stopped call and a confirmation are put in MCP, by the gateway and by a guarded server alike.

/** Where a client may put its conversation, in a call's `_meta`. */
export const MESSAGES_KEY = "assay/messages";

const CONFIRM_PREFIX = "assay-confirm-";

export type ToolError = { content: { type: "text"; text: string }[]; isError: true };

export const toolError = (text: string): ToolError => ({ content: [{ type: "text", text }], isError: true });

/** The request that shows the user a call's arguments. Its name holds the token, so an answer counts for those alone. */
export function elicitationFor({ tool, confirmation }: Verdict): [name: string, request: Body] {
  const message = `Run ${tool} with these arguments?\n${stringifyJson(confirmation?.arguments)}`;
  const params = { mode: "form", message, requestedSchema: { type: "object", properties: {} } };
  return [CONFIRM_PREFIX + confirmation?.token, { method: "elicitation/create", params }];
}

export const isConfirmationName = (name: unknown): boolean =>
  typeof name === "string" && name.startsWith(CONFIRM_PREFIX);

export const isAgreement = (answer: unknown): boolean => getKey(answer, "action") === "accept";

/** What the user has said to this call: yes, no, or nothing yet. */
export function answerTo(verdict: Verdict, inputResponses: unknown): boolean | undefined {
  const answer = getKey(inputResponses, elicitationFor(verdict)[0]);
  return answer === undefined ? undefined : isAgreement(answer);
}

export const isInputRequired = (result: unknown): boolean => getKey(result, "resultType") === "input_required";

/** Asks for the confirmation, beside anything that the tool itself asks for: the next round must answer both. */
export function inputRequired(unconfirmed: Verdict, own: unknown = {}): Body {
  const [name, request] = elicitationFor(unconfirmed);
  const inputRequests = { ...objectAt(own, "inputRequests"), [name]: request };
  return { ...(isObject(own) && own), resultType: "input_required", inputRequests };
}

/** Undefined for a client of the revisions before 2026, whose requests do not say. */
export function canElicit(meta: unknown): boolean | undefined {
  const capabilities = getKey(meta, "io.modelcontextprotocol/clientCapabilities");
  return isObject(capabilities) ? isObject(capabilities.elicitation) : undefined;
}
