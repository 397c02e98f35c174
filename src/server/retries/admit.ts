import type { CheckedRequest } from "../../engine/request/request.ts";
import type { Task } from "../../engine/turn/split-turn.ts";
import type { Verdict } from "../../engine/verdict/verdict.ts";
import { isAccepted, parseVerdict } from "../../engine/verdict/verdict.ts";
import { hashParts } from "../../values/hash.ts";
import { canonicalJson } from "../../values/json.ts";
import { orderedId } from "../../values/ordered-id.ts";
import { Problem } from "../../values/problem.ts";
import type { Attempt } from "../claims/acceptances.ts";
import { bringUpToDate } from "../claims/claim-verdicts.ts";
import { mapSome } from "../platform/batch.ts";
import type { Access } from "../platform/env.ts";
import { firstAttemptOf, mayGoUnbound } from "./first-try.ts";
import { recoverFirstTries, recoverVerdicts } from "./recover.ts";
import type { Binding, BindRequest } from "./retries.ts";
import { bindAll, inFlight, keyReused } from "./retry-calls.ts";

/** A request's hold on its `Idempotency-Key`. */
export interface Lease {
  key: string;
  owner: string;
  attempt: Attempt;
}

/** A request with its verdict's id, and with what its `Idempotency-Key` says of it. */
export interface Admission extends Task {
  id: string;
  lease?: Lease;
  /** Set if the request is not to be judged: the verdict of an earlier attempt, or why its key cannot be used. */
  earlierReply?: Verdict | Problem;
  /** That verdict was an acceptance, whatever has become of it since. */
  wasAccepted?: boolean;
  /** The earlier attempt gave no answer, so statistics have not seen its verdict. */
  isUncounted?: boolean;
  /** For a retry: how many shards the ledger had in which an earlier attempt may have claimed. */
  earlierShards?: number;
  /** Set for a first try that is not bound to its key. */
  unbound?: Attempt;
}

type Answered = Admission & { earlierReply: Verdict | Problem };

const isAnswered = (admission: Admission): admission is Answered => admission.earlierReply !== undefined;
const needsBinding = (admission: Admission): admission is Admission =>
  Boolean(admission.request.idempotencyKey) && !admission.unbound;
const isRetry = (admission: Admission): admission is Admission => admission.earlierShards !== undefined;
const mayFollowUnbound = (admission: Admission): admission is Admission =>
  admission.lease !== undefined && !admission.earlierReply && mayGoUnbound(admission);

export interface Admitting {
  leaseMs: number;
  isFirstTry: boolean;
}

/** Gives each request a verdict id, and binds its key to that id before anything is judged or claimed. */
export async function admit(access: Access, tasks: Task[], { leaseMs, isFirstTry }: Admitting): Promise<Admission[]> {
  const now = Date.now();
  const admissions = tasks.map(({ contract, request, part }): Admission => {
    const admission = { contract, request, part, id: orderedId(now) };
    return isFirstTry && mayGoUnbound(admission) ? { ...admission, unbound: firstAttemptOf(admission) } : admission;
  });
  if (!admissions.some(needsBinding)) return admissions;
  const bound = await mapSome(admissions, needsBinding, (keyed) => bindKeys(access, keyed, leaseMs));
  const retried = await mapSome(bound, isRetry, (retries) => recoverVerdicts(access, retries));
  const recovered = await mapSome(retried, mayFollowUnbound, (later) => recoverFirstTries(access, later));
  return mapSome(recovered, isAnswered, (answered) => withCurrentReplies(access, answered));
}

/** An erased verdict no longer says what it was. */
function wasAccepted(stored: Verdict | Problem): boolean {
  return !(stored instanceof Problem) && (isAccepted(stored) || stored.findings[0]?.code === "ERASED");
}

async function withCurrentReplies(access: Access, admissions: Answered[]): Promise<Admission[]> {
  const stored = admissions.map(({ earlierReply }) => earlierReply);
  const replies = await bringUpToDate(access, stored);
  return admissions.map((admission, index) => ({
    ...admission,
    earlierReply: replies[index],
    wasAccepted: wasAccepted(admission.earlierReply),
  }));
}

/** Without the version, so that a retry still finds its verdict after the default version has moved. */
function fingerprintOf(name: string, { idempotencyKey: _key, ...request }: CheckedRequest): string {
  return hashParts(name, canonicalJson(request));
}

export async function bindKeys(access: Access, admissions: Admission[], leaseMs: number): Promise<Admission[]> {
  const fingerprints = new Map<CheckedRequest, string>();
  const requests = admissions.map(({ id, contract, request, part }) => {
    const whole = part?.of ?? request;
    // Each later call of a turn has a key of its own, made from the turn's.
    const suffix = part?.index ? [String(part.index)] : [];
    return {
      key: hashParts(access.tenant, request.idempotencyKey ?? "", ...suffix),
      fingerprint: fingerprints.getOrInsertComputed(whole, () => fingerprintOf(contract.name, whole)),
      owner: id,
      leaseMs,
      shards: contract.operation?.shards ?? 0,
    };
  });
  const bindings = await bindAll(access, requests);
  return admissions.map((admission, index) => ({
    ...admission,
    ...standingOf(requests[index] as BindRequest, bindings[index] as Binding | Problem),
  }));
}

function standingOf({ key, owner }: BindRequest, binding: Binding | Problem): Partial<Admission> {
  if (binding instanceof Problem) return { earlierReply: binding };
  switch (binding.state) {
    case "answered":
      return { earlierReply: parseVerdict(binding.verdict) };
    case "reused":
      return { earlierReply: keyReused() };
    case "in flight":
      return { id: binding.verdictId, earlierReply: inFlight(), earlierShards: binding.shards };
    case "bound": {
      const { verdictId, attempt, isUncounted, shards } = binding;
      const earlierShards = attempt.number > 1 ? shards : undefined;
      return { id: verdictId, lease: { key, owner, attempt }, isUncounted, earlierShards };
    }
  }
}
