import * as z from "zod";
import { isKnownMessage } from "../../providers/message-parts.ts";
import { isAbsent, isObject } from "../../values/json.ts";
import { LIMITS } from "../../values/limits.ts";
import { FLAW_MESSAGES, type Flaw } from "../../values/parse-json.ts";
import { isDeeperThan, type Step, toPointer } from "../../values/pointer.ts";
import { Problem } from "../../values/problem.ts";
import { conversationOf } from "../conversation/conversation.ts";
import { positionedTextSchema } from "./positioned-text.ts";

export const anyObject = z.custom<Record<string, unknown>>(isObject, "Expected an object").meta({ type: "object" });

const label = z.string().max(200).nullish();

// Many serialisers write null for a field that was not set, so null counts as absent.
export const requestSchema = z
  .strictObject({
    output: z.unknown().optional().describe("The model's text, or its parsed object or array"),
    response: z.unknown().optional().describe("In place of output: the provider's whole response body"),
    messages: z
      .array(anyObject)
      .nullish()
      .describe("The conversation. Without `output` or `response`, its last message is the answer"),
    tool: z.string().max(200).nullish().describe("For a toolset: the tool whose arguments `output` is"),
    turn: z
      .enum(["eachCall", "allOrNone"])
      .nullish()
      .describe("Give a verdict for each call, as a toolset does. With allOrNone, one stopped call stops the others"),
    confirmed: z
      .array(z.string().max(64))
      .max(LIMITS.callsPerTurn)
      .nullish()
      .describe("The tokens of calls that the user has confirmed"),
    httpStatus: z.int().min(100).max(599).nullish(),
    toolCallId: z.string().nullish(),
    toolCallIndex: z.int().min(0).nullish(),
    choiceIndex: z.int().min(0).nullish(),
    source: z.union([z.string(), positionedTextSchema]).nullish().describe("What the model read"),
    context: anyObject.nullish(),
    meta: z
      .strictObject({ model: label, promptVersion: label, traceId: label, synthetic: z.boolean().nullish() })
      .nullish(),
    dryRun: z.boolean().nullish(),
    idempotencyKey: z.string().min(1).max(255).nullish(),
  })
  .meta({ id: "ValidationRequest" });

const compiledRequest = z.compile(requestSchema);

/**
 * A model's answer, with what it read and what the caller knows.
 * @example const request: ValidationRequest = { output: modelText, source: documentText, context: { actor: "ada" } };
 */
export type ValidationRequest = Omit<z.infer<typeof requestSchema>, "messages"> & {
  messages?: readonly object[] | null;
};

/** A checked request, with any flaw that parsing found in the model's part of it. */
export type CheckedRequest = z.infer<typeof requestSchema> & {
  flaw?: Flaw;
  /** The name under which the proxy keeps its response, for erasure to find. */
  note?: string;
};

/** Of a union's branches, the one that the value got furthest into says best what is wrong. */
function innermost(issue: z.core.$ZodIssue): z.core.$ZodIssue[] {
  const branch = issue.code === "invalid_union" ? issue.errors.find(([first]) => first?.path.length) : undefined;
  return branch?.map((inner) => ({ ...inner, path: [...issue.path, ...inner.path] })) ?? [issue];
}

export function parseWith<Output>(schema: z.ZodType<Output>, input: unknown, whole = "body"): Output {
  const result = schema.safeParse(input);
  if (result.success) return result.data;
  const issues = result.error.issues.flatMap(innermost).slice(0, 5);
  const faults = issues.map(({ path, message }) => `${toPointer(path) || whole}: ${message}`);
  throw new Problem("INVALID_REQUEST", faults.join("; "));
}

const isModelText = (step: Step | undefined): boolean => step === "output" || step === "response";

export function flawProblem({ code, steps }: Flaw): Problem {
  return new Problem("INVALID_REQUEST", `${toPointer(steps.slice(0, 8))}: ${FLAW_MESSAGES[code]}`);
}

/** `flaw` is located from the request's root. */
export function checkRequest(input: unknown, flaw?: Flaw): CheckedRequest {
  if (flaw && isCallersFlaw(flaw)) throw flawProblem(flaw);
  const request: CheckedRequest = parseWith(compiledRequest, input);
  const answers = [request.output, request.response].filter((answer) => !isAbsent(answer));
  if (answers.length > 1 || (answers.length === 0 && !request.messages))
    throw new Problem("INVALID_REQUEST", "Send exactly one of `output` and `response`, or else `messages`.");
  if (request.messages) checkMessages(request.messages, answers.length === 0);
  if (!isAbsent(request.tool) && isAbsent(request.output))
    throw new Problem("INVALID_REQUEST", "`tool` goes with `output`. A response or a message names its own tools.");
  if (isDeeperThan(request.context, LIMITS.nesting)) throw flawProblem({ code: "TOO_DEEP", steps: ["context"] });
  if (flaw) request.flaw = { code: flaw.code, steps: flaw.steps[0] === "output" ? flaw.steps.slice(1) : [] };
  return request;
}

function checkMessages(messages: Record<string, unknown>[], holdsAnswer: boolean): void {
  if (isDeeperThan(messages, LIMITS.nesting + 8)) throw flawProblem({ code: "TOO_DEEP", steps: ["messages"] });
  // Words that were passed over would be missed as evidence, and calls would not be counted.
  const stranger = messages.findIndex((message) => !isKnownMessage(message));
  if (stranger !== -1)
    throw new Problem(
      "INVALID_REQUEST",
      `/messages/${stranger}: Expected a role such as "user", "assistant" or "tool".`,
    );
  if (holdsAnswer && !conversationOf(messages).answer)
    throw new Problem(
      "INVALID_REQUEST",
      "The last of `messages` is not the model's. Send its answer as `output` or `response`.",
    );
}

/** A second `output` key is the caller's doing; a second key inside the output is the model's. */
export function isCallersFlaw({ code, steps }: Flaw): boolean {
  return !isModelText(steps[0]) || (steps.length === 1 && code === "DUPLICATE_KEY");
}
