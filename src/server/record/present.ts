import * as z from "zod";
import { requestSchema } from "../../engine/request/request.ts";
import { allOrNone, turnVerdict } from "../../engine/turn/turn-verdict.ts";
import { DECISIONS, type Verdict, verdictSchema } from "../../engine/verdict/verdict.ts";
import { hashParts } from "../../values/hash.ts";
import { canonicalJson } from "../../values/json.ts";
import { parseJsonOrThrow } from "../../values/parse-json.ts";
import { isoTime } from "../../values/time.ts";
import type { Call } from "../http/route.ts";
import { bodyOf } from "./bodies.ts";
import type { Entry } from "./entry.ts";
import { findEntry } from "./search.ts";

export const entrySchema = z
  .object({
    id: z.string(),
    at: z.string(),
    contract: z.string(),
    version: z.int(),
    tool: z.string().optional(),
    decision: z.enum(DECISIONS),
    rules: z.array(z.string()).describe("Those that have a finding"),
    model: z.string().optional(),
    caller: z.string().describe("The name of the key that sent it"),
    claim: z.string().optional().describe("The key of the claim that it took"),
    erased: z.object({ at: z.string(), by: z.string() }).optional().describe("If so, it has none of what follows"),
    policy: z.string().optional().describe("A hash of the rules, parameters and overrides that applied"),
    meta: requestSchema.shape.meta,
    verdict: verdictSchema.optional().describe("As the caller saw it"),
    request: requestSchema.optional().describe("Where the contract keeps it. For reviewers and admins, as is the rest"),
    references: z.record(z.string(), z.array(z.unknown())).optional(),
    parameters: z.record(z.string(), z.unknown()).optional().describe("Those that were not at their defaults"),
    now: z.string().optional().describe("The time that rules saw"),
    redactedRequest: z.unknown().optional().describe("In place of `request`, where there are private fields"),
  })
  .meta({ id: "RecordEntry" });

/**
 * One verdict on the record.
 * @example const { verdict, at, caller } = await client.getVerdict(id);
 */
export type RecordEntry = z.infer<typeof entrySchema>;

type Body = Pick<RecordEntry, "verdict" | "meta" | "request">;

async function turnBody(call: Call, body: string): Promise<Body> {
  const { calls, turn } = JSON.parse(body) as { calls: string[]; turn: "allOrNone" | undefined };
  const entries = await Promise.all(calls.map((id) => findEntry(call.access, id)));
  const shown = await Promise.all(entries.map((entry) => entry && presentEntry(call, entry)));
  const verdicts = shown.flatMap((entry) => entry?.verdict ?? []) as Verdict[];
  if (verdicts.length < calls.length) return {};
  return { verdict: turnVerdict(allOrNone({ turn }, verdicts)), meta: shown[0]?.meta };
}

export async function presentEntry(call: Call, entry: Entry, body?: string): Promise<RecordEntry> {
  const { id, at, contract, version, tool, decision, rules = [], model, caller, claim, erased, isTurn } = entry.head;
  const text = (body ?? (await bodyOf(call.access, entry))) || "{}";
  const { verdict, meta, ...kept } = isTurn && !erased ? await turnBody(call, text) : (parseJsonOrThrow(text) as Body);
  const { rules: rulesHash, parameters, overrides } = verdict?.contract ?? {};
  return {
    id,
    at: isoTime(at),
    contract,
    version,
    tool,
    decision,
    rules,
    model,
    caller,
    claim,
    erased: erased && { at: isoTime(erased.at), by: erased.by },
    policy: verdict && hashParts(canonicalJson([rulesHash, parameters, overrides])).slice(0, 16),
    meta,
    verdict,
    ...(call.caller.role !== "caller" && kept),
  };
}
