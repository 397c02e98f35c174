import * as z from "zod";
import type { ValueOf } from "../../contract/contract.ts";
import { LEVELS, SEVERITIES } from "../../contract/rule.ts";
import type { Toolset } from "../../contract/toolset.ts";
import { parseJsonOrThrow } from "../../values/parse-json.ts";

export const DECISIONS = ["PASS", "REPAIR", "BLOCK", "ESCALATE"] as const;
/**
 * PASS and REPAIR may be acted on. BLOCK means that the output is wrong, and ESCALATE that the gate cannot tell.
 * @example if (verdict.decision === "ESCALATE") await waitFor(verdict.review);
 */
export type Decision = (typeof DECISIONS)[number];

export const claimStatusSchema = z.enum(["open", "completed", "released"]);

export const namedClaimSchema = z.object({
  key: z.string(),
  verdictId: z.string(),
  status: claimStatusSchema,
  createdAt: z.string(),
  settledAt: z.string().optional(),
  amount: z.string().optional().describe("What it holds of the balance"),
});

const placeSchema = z.object({
  start: z.int(),
  end: z.int(),
  message: z.int().optional().describe("Its place in `messages`, if it stands in the conversation"),
  from: z.string().optional().describe('Who wrote it there: "user", "system" or "tool:NAME"'),
  page: z.int().optional(),
  box: z.tuple([z.number(), z.number(), z.number(), z.number()]).optional(),
});

export const findingSchema = z
  .object({
    rule: z.string(),
    code: z.string(),
    level: z.enum(LEVELS),
    severity: z.enum(SEVERITIES),
    path: z.string().describe("JSON Pointer into the output"),
    message: z.string(),
    expected: z.unknown(),
    actual: z.unknown(),
    place: placeSchema.optional().describe("What in the source speaks against the value, or leaves it in doubt"),
    balance: z.string().optional().describe("The id of the balance that it is about"),
    figureFrom: z
      .enum(["reference", "context"])
      .optional()
      .describe("Where the figure of a balance in doubt came from"),
    claims: z.array(namedClaimSchema).optional().describe("Up to 20 of the earlier claims that it is about"),
  })
  .meta({ id: "Finding" });

const repairSchema = z
  .object({ rule: z.string(), path: z.string(), before: z.unknown(), after: z.unknown() })
  .meta({ id: "Repair" });

const evidenceSchema = z
  .object({ path: z.string(), ...placeSchema.shape })
  .meta({ id: "Evidence", description: "A field's place in the source, in UTF-16 units, end exclusive" });

const noticeSchema = z
  .object({ rule: z.string(), code: z.string(), message: z.string() })
  .meta({ id: "Notice", description: "How a rule was applied: overridden, waived, or short of history" });

const retrySchema = z
  .object({
    retryable: z.boolean(),
    advice: z.enum(["reask", "same", "change", "continue", "no"]),
    feedback: z.string().optional().describe("Text for the model. It holds no reference or context data"),
  })
  .meta({ id: "Retry" });

const callVerdictSchema = z
  .object({
    id: z.string(),
    decision: z.enum(DECISIONS),
    state: z.enum(["completed", "refused", "incomplete", "failed", "unknown"]),
    tool: z.string().optional().describe("For a call of a turn"),
    toolCallId: z.string().optional().describe("The tool call that was judged"),
    value: z.unknown().optional().describe("Only on PASS and REPAIR"),
    withheld: z.array(z.string()).optional().describe("For a call: the paths of the private fields that `value` lacks"),
    findings: z.array(findingSchema),
    repairs: z.array(repairSchema),
    evidence: z.array(evidenceSchema),
    shadow: z.array(findingSchema).optional().describe("What rules in shadow would have found"),
    notices: z.array(noticeSchema).optional(),
    retry: retrySchema,
    claim: z.object({ key: z.string(), verdictId: z.string(), status: claimStatusSchema }).optional(),
    review: z.object({ id: z.string() }).optional(),
    confirmation: z
      .object({ token: z.string(), arguments: z.unknown() })
      .optional()
      .describe("Show the user these arguments. If they agree, send the call again with the token in `confirmed`"),
    contract: z.object({
      name: z.string(),
      version: z.int(),
      hash: z.string().describe("Of the schema"),
      gate: z.string(),
      rules: z.string().optional().describe("A hash of the rules, the operation and the parameters' defaults"),
      parameters: z
        .record(z.string(), z.string())
        .optional()
        .describe("For each that is not at its default, the id of its change"),
      overrides: z.array(z.string()).optional().describe("The ids of those in force"),
    }),
    dryRun: z.boolean().optional(),
  })
  .meta({ id: "CallVerdict" });

export const verdictSchema = callVerdictSchema
  .extend({ calls: z.array(callVerdictSchema).optional().describe("For a turn: the verdict of each call") })
  .meta({ id: "Verdict" });

/**
 * What one rule found wrong with one field.
 * @example for (const { path, message } of verdict.findings) console.log(path, message);
 */
export type Finding = z.infer<typeof findingSchema>;
/**
 * One change that the gate made to the output.
 * @example for (const { path, before, after } of verdict.repairs) console.log(path, before, after);
 */
export type Repair = z.infer<typeof repairSchema>;
export type Evidence = z.infer<typeof evidenceSchema>;
export type Notice = z.infer<typeof noticeSchema>;
export type Retry = z.infer<typeof retrySchema>;
export type NamedClaim = z.infer<typeof namedClaimSchema>;
export type ClaimStatus = z.infer<typeof claimStatusSchema>;

type Common = Omit<z.infer<typeof callVerdictSchema>, "decision" | "value"> & { calls?: Verdict[] };
/**
 * A verdict that may be acted on.
 * @example const pay = ({ value }: Accepted<ValueOf<typeof refund>>) => refundOrder(value);
 */
export type Accepted<Value = unknown> = Common & { decision: "PASS" | "REPAIR"; value: Value };
/**
 * A verdict that must not be acted on. It has no value.
 * @example const reasons = ({ findings }: Stopped) => findings.map(({ message }) => message);
 */
export type Stopped = Common & { decision: "BLOCK" | "ESCALATE"; value?: undefined };
/**
 * The gate's answer to one output.
 * @example const verdict: Verdict = await client.contract("refund").validate({ output, context });
 */
export type Verdict<Value = unknown> = Accepted<Value> | Stopped;

/**
 * The verdict of one call of a turn. Its `tool` tells the type of its `value`.
 * @example const toRun = turn.calls.filter((call: CallVerdict) => isAccepted(call));
 */
export type CallVerdict<Values = Record<string, unknown>> = {
  [Tool in keyof Values]: Verdict<Values[Tool]> & { tool: Tool };
}[keyof Values];
/**
 * A toolset's answer. Its decision is the worst of its calls, and each call is acted on by its own verdict.
 * @example const { calls }: TurnVerdict = judge(airlineAgent, { messages, context });
 */
export type TurnVerdict<Values = Record<string, unknown>> = WithCalls<Verdict<unknown[]>, CallVerdict<Values>[]>;
type WithCalls<Each, Calls> = Each extends unknown ? Omit<Each, "calls"> & { calls: Calls } : never;
/**
 * The type of a contract's or a toolset's verdicts.
 * @example const verdicts: VerdictOf<typeof refund>[] = [];
 */
export type VerdictOf<Subject> =
  Subject extends Toolset<infer Values> ? TurnVerdict<Values> : Verdict<ValueOf<Subject>>;

export const NO_RETRY: Retry = Object.freeze({ retryable: false, advice: "no" });

/**
 * Whether the verdict is PASS or REPAIR, and so has a value.
 * @example if (isAccepted(verdict)) await refundOrder(verdict.value);
 */
export function isAccepted<Value>(verdict: Verdict<Value>): verdict is Accepted<Value> {
  return verdict.decision === "PASS" || verdict.decision === "REPAIR";
}

/** The same verdict, stopped by findings that came after the rules. Asking the model again cannot change those. */
export function stoppedBy(verdict: Verdict, findings: Finding[]): Stopped {
  const { value: _withheld, confirmation: _pointless, ...rest } = verdict;
  const isBlocked = verdict.decision === "BLOCK" || findings.some(({ severity }) => severity === "block");
  return {
    ...rest,
    decision: isBlocked ? "BLOCK" : "ESCALATE",
    findings: [...findings, ...verdict.findings],
    retry: NO_RETRY,
  };
}

/** Reads a verdict that the gate stored. */
export function parseVerdict(text: string): Verdict {
  return parseJsonOrThrow(text) as unknown as Verdict;
}
