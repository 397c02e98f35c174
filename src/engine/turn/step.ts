import type { Body } from "../../providers/provider.ts";
import { readResponse } from "../../providers/read-response.ts";
import { withoutReasoning } from "../../values/reasoning-marks.ts";
import { type Advised, type Prompting, reask } from "../answer/reask.ts";
import { isAccepted, NO_RETRY, type Stopped, type Verdict } from "../verdict/verdict.ts";
import { type Edits, editsFor } from "./edits.ts";
import type { Treatment } from "./treatment.ts";
import { isCulprit } from "./turn-verdict.ts";

/** How the proxy or the middleware reaches the model and the gate. */
export interface Stepping {
  treatment: Treatment;
  maxAttempts: number | undefined;
  /** Gives the provider's response. `stopped` is what came of the attempt before. */
  generate(prompting: Prompting<Body>, stopped: Attempted | undefined): Promise<Body>;
  validate(request: { response: Body; turn?: "allOrNone" }, attempt: number): Promise<Verdict>;
}

export interface Attempted {
  answer: Body;
  /** Undefined for calls that the contract does not judge. */
  verdict: Verdict | undefined;
}

/** One step of an agent: the model's last attempt, and either how to hand it on or why not. */
export type Step = { attempts: Attempted[]; last: Attempted } & ({ edits: Edits } | { stopped: Stopped });

const UNJUDGED: Advised = { decision: "PASS", retry: NO_RETRY };

function hasCalls(response: Body): boolean {
  const { toolCalls, builtInCalls = [] } = readResponse(response).choices[0];
  return toolCalls.length + builtInCalls.length > 0;
}

function holdsJson(response: Body): boolean {
  const { content } = readResponse(response).choices[0];
  return typeof content === "string" && /\{\s*["'}]/.test(withoutReasoning(content));
}

/** Talk that was cut off or refused says so itself, and nothing acts on it. A reply that was not read may hold calls. */
function isTalk({ answer, verdict }: Attempted): boolean {
  const { isRead, choices } = readResponse(answer);
  return verdict?.calls?.length === 0 && isRead && choices.length === 1;
}

/** A model that must answer has no way to tell the user, and a built-in call takes no text as its result. */
function canBeTold(response: Body, { calls = [] }: Verdict, { needsAnswer }: Treatment): boolean {
  if (readResponse(response).choices[0].builtInCalls?.length) return false;
  return !needsAnswer || calls.filter(isCulprit).every(({ retry }) => retry.retryable);
}

/** Asks the model until it gives a turn that can be handed on whole. Each stopped call goes back to it as a result. */
export async function takeStep({ treatment, maxAttempts, generate, validate }: Stepping): Promise<Step> {
  const attempts: Attempted[] = [];

  async function verdictOn(response: Body, attempt: number): Promise<Verdict | undefined> {
    const isCalling = hasCalls(response);
    if (isCalling && !treatment.judgesCalls) return undefined;
    const isAnswer = !isCalling && (treatment.needsAnswer || (treatment.mayAnswer && holdsJson(response)));
    return validate(isAnswer ? { response } : { response, turn: "allOrNone" }, attempt);
  }

  async function judge(answer: Body, attempt: number): Promise<Advised> {
    const verdict = await verdictOn(answer, attempt);
    attempts.push({ answer, verdict });
    if (!verdict) return UNJUDGED;
    return canBeTold(answer, verdict, treatment) ? verdict : { ...verdict, retry: NO_RETRY };
  }

  await reask((prompting) => generate(prompting, attempts.at(-1)), judge, maxAttempts);
  const last = attempts.at(-1) as Attempted;
  const { verdict } = last;
  if (!verdict || isTalk(last) || isAccepted(verdict)) return { attempts, last, edits: editsFor(attempts, treatment) };
  return { attempts, last, stopped: (verdict.calls?.find(isCulprit) ?? verdict) as Stopped };
}

/** What a caller needs of a call to settle its claim or to follow its review. */
export interface CallSummary extends Pick<Verdict, "tool" | "toolCallId" | "decision" | "claim" | "review"> {
  verdictId: string;
}

/**
 * What the proxy and the middleware say of a reply that they hand on.
 * @example for (const call of response.assay.calls) if (call.claim) await gate.complete(call);
 */
export interface StepSummary extends Partial<Pick<Verdict, "decision" | "claim">> {
  verdictId?: string;
  attempts: number;
  /** Those of the reply. */
  calls: CallSummary[];
  /** Those of earlier attempts, which the caller never saw. */
  stopped: CallSummary[];
}

function summariseCall({ id, tool, toolCallId, decision, claim, review }: Verdict): CallSummary {
  return { verdictId: id, tool, toolCallId, decision, claim, review };
}

export function summariseStep({ attempts, last: { verdict } }: Step): StepSummary {
  const calls = verdict?.calls ?? [];
  const claims = [verdict, ...calls].flatMap((each) => each?.claim ?? []);
  const earlier = attempts.slice(0, -1).flatMap((attempt) => attempt.verdict?.calls ?? []);
  return {
    verdictId: calls.length === 1 ? calls[0]?.id : verdict?.id,
    // Talk has met no rule.
    decision: verdict?.calls?.length === 0 ? undefined : verdict?.decision,
    claim: claims.length === 1 ? claims[0] : undefined,
    attempts: attempts.length,
    calls: calls.map(summariseCall),
    stopped: earlier.filter(isCulprit).map(summariseCall),
  };
}
