import { NO_CONTROLS } from "../../engine/checks/controls.ts";
import { changesFor } from "../../engine/checks/parameters.ts";
import type { CheckedRequest } from "../../engine/request/request.ts";
import { withFeedback } from "../../engine/turn/feedback.ts";
import type { Judgement } from "../../engine/verdict/conclude.ts";
import { presentValue } from "../../engine/verdict/present.ts";
import { redactorFor } from "../../engine/verdict/secrets.ts";
import { isAccepted, type Verdict } from "../../engine/verdict/verdict.ts";
import { isAbsent, mapChildren, stringifyJson } from "../../values/json.ts";
import { timeOfId } from "../../values/ordered-id.ts";
import { isoTime } from "../../values/time.ts";
import { type Head, isTimedById, toLine, traceKey } from "./entry.ts";

/** Without its private fields, and without their values anywhere else in it. It would get another verdict. */
function withoutPrivate({ job: { contract, request }, json }: Judgement): object | undefined {
  if (json === undefined) return undefined;
  const redact = redactorFor([json], contract.private);
  const redacted = (value: unknown): unknown =>
    typeof value === "string" ? redact(value) : mapChildren(value, redacted);
  const { source, context, tool } = request;
  return redacted({ output: presentValue(json, contract.private), tool, source, context }) as object;
}

/** As a line of a replay file has it. */
function replayable({ idempotencyKey: _key, flaw: _flaw, note: _note, tool, ...request }: CheckedRequest): object {
  return { ...request, tool: isAbsent(request.output) ? undefined : tool };
}

function keptWith(judgement: Judgement): object | undefined {
  const { job, subject, records } = judgement;
  const { contract, request, controls = NO_CONTROLS } = job;
  // What could not be found for erasure is not kept. A flaw is lost in parsing, so it could not be replayed.
  if (!contract.keeping?.keepsRequests || (contract.subject && !subject) || request.flaw) return undefined;
  if (contract.keeping.isRedacted) return { redactedRequest: withoutPrivate(judgement) };
  const changed = changesFor(contract, controls).map(([name, { value }]) => [name, value]);
  const parameters = changed.length > 0 ? Object.fromEntries(changed) : undefined;
  return { request: replayable(request), references: records, parameters, now: isoTime(job.nowMs) };
}

function headOf(
  { job: { contract, request, tenant }, model, subject }: Judgement,
  verdict: Verdict,
  caller: string,
): Head {
  const { id, decision, tool, findings, shadow = [], claim } = verdict;
  const at = (isTimedById(id) ? timeOfId(id) : undefined) ?? Date.now();
  const rules =
    findings.length + shadow.length > 0 ? [...new Set([...findings, ...shadow].map(({ rule }) => rule))] : undefined;
  const traceId = request.meta?.traceId;
  return {
    id,
    at,
    expires: at + (contract.keeping?.retentionMs ?? 0),
    contract: contract.name,
    version: contract.version,
    tool,
    decision,
    rules,
    model: model?.slice(0, 200),
    promptVersion: request.meta?.promptVersion?.slice(0, 200),
    caller,
    claim: isAccepted(verdict) ? claim?.key : undefined,
    subject,
    trace: traceId ? traceKey(tenant, traceId) : undefined,
    note: request.note,
  };
}

/** The line for a verdict, unless its contract keeps no record. `verdictText` spares writing it out twice. */
export function entryLine(
  judgement: Judgement,
  caller: string,
  verdict = judgement.verdict,
  verdictText?: string,
): string | undefined {
  if (!judgement.job.contract.keeping) return undefined;
  const shown = verdictText ?? stringifyJson(verdict.tool === undefined ? verdict : withFeedback(verdict));
  const rest = stringifyJson({ meta: judgement.job.request.meta ?? undefined, ...keptWith(judgement) });
  const body = `{"verdict":${shown}${rest === "{}" ? "}" : `,${rest.slice(1)}`}`;
  return toLine({ head: headOf(judgement, verdict, caller), body });
}

/** A turn's own line has no content. Its verdict is made again from those of its calls. */
export function turnLine(
  { id, decision, contract }: Verdict,
  calls: Verdict[],
  { turn }: CheckedRequest,
  caller: string,
  retentionMs: number,
): string {
  const at = timeOfId(id) ?? Date.now();
  const head: Head = {
    id,
    at,
    expires: at + retentionMs,
    contract: contract.name,
    version: contract.version,
    decision,
    caller,
    isTurn: true,
  };
  return toLine({ head, body: JSON.stringify({ calls: calls.map((call) => call.id), turn }) });
}
