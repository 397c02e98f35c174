import type { Contract } from "../../contract/contract.ts";
import type { CheckedRequest } from "../../engine/request/request.ts";
import type { Verdict } from "../../engine/verdict/verdict.ts";
import { parseVerdict } from "../../engine/verdict/verdict.ts";
import { hashParts } from "../../values/hash.ts";
import { canonicalJson } from "../../values/json.ts";
import { orderedId } from "../../values/ordered-id.ts";
import { Problem } from "../../values/problem.ts";
import type { Attempt } from "../claims/acceptances.ts";
import { bringUpToDate } from "../claims/claim-verdicts.ts";
import { mapSome } from "../platform/batch.ts";
import type { Access } from "../platform/env.ts";
import { recoverVerdicts } from "./recover.ts";
import type { Binding, BindRequest } from "./retries.ts";
import { bindAll, inFlight } from "./retry-calls.ts";

/** A request's hold on its `Idempotency-Key`. */
export interface Lease {
  key: string;
  owner: string;
  attempt: Attempt;
}

/** A request with its verdict's id, and with what its `Idempotency-Key` says of it. */
export interface Admission {
  request: CheckedRequest;
  id: string;
  lease?: Lease;
  /** Set if the request is not to be judged: the verdict of an earlier attempt, or why its key cannot be used. */
  earlierReply?: Verdict | Problem;
  /** The earlier attempt gave no answer, so statistics have not seen its verdict. */
  isUncounted?: boolean;
  /** For a retry: how many shards the ledger had in which an earlier attempt may have claimed. */
  earlierShards?: number;
}

type Answered = Admission & { earlierReply: Verdict | Problem };

const isAnswered = (admission: Admission): admission is Answered => admission.earlierReply !== undefined;
const hasKey = (admission: Admission): admission is Admission => Boolean(admission.request.idempotencyKey);
const isRetry = (admission: Admission): admission is Admission => admission.earlierShards !== undefined;

/** Gives each request a verdict id, and binds its key to that id before anything is judged or claimed. */
export async function admit(
  access: Access,
  contract: Contract,
  requests: CheckedRequest[],
  leaseMs: number,
): Promise<Admission[]> {
  const now = Date.now();
  const shards = contract.operation?.shards ?? 0;
  const admissions = requests.map((request): Admission => ({ request, id: orderedId(now) }));
  if (!admissions.some(hasKey)) return admissions;
  const bound = await mapSome(admissions, hasKey, (keyed) =>
    bindKeys(access, contract.name, keyed, { leaseMs, shards }),
  );
  const recovered = await mapSome(bound, isRetry, (retries) => recoverVerdicts(access, shards, retries));
  return mapSome(recovered, isAnswered, (answered) => withCurrentReplies(access, answered));
}

async function withCurrentReplies(access: Access, admissions: Answered[]): Promise<Admission[]> {
  const stored = admissions.map(({ earlierReply }) => earlierReply);
  const replies = await bringUpToDate(access, stored);
  return admissions.map((admission, index) => ({ ...admission, earlierReply: replies[index] }));
}

async function bindKeys(
  access: Access,
  contractName: string,
  admissions: Admission[],
  terms: Pick<BindRequest, "leaseMs" | "shards">,
): Promise<Admission[]> {
  const requests = admissions.map(({ id, request: { idempotencyKey, ...request } }) => ({
    key: hashParts(access.tenant, idempotencyKey ?? ""),
    // Without the version, so that a retry still finds its verdict after the default version has moved.
    fingerprint: hashParts(contractName, canonicalJson(request)),
    owner: id,
    ...terms,
  }));
  const bindings = await bindAll(access, requests);
  return admissions.map((admission, index) =>
    withBinding(admission, requests[index] as BindRequest, bindings[index] as Binding | Problem),
  );
}

function withBinding({ request, id }: Admission, { key, owner }: BindRequest, binding: Binding | Problem): Admission {
  if (binding instanceof Problem) return { request, id, earlierReply: binding };
  switch (binding.state) {
    case "answered":
      return { request, id, earlierReply: parseVerdict(binding.verdict) };
    case "reused": {
      const reused = new Problem("IDEMPOTENCY_KEY_REUSED", "This Idempotency-Key was used with another request.");
      return { request, id, earlierReply: reused };
    }
    case "in flight":
      return { request, id: binding.verdictId, earlierReply: inFlight(), earlierShards: binding.shards };
    case "bound": {
      const { verdictId, attempt, isUncounted, shards } = binding;
      const earlierShards = attempt.number > 1 ? shards : undefined;
      return { request, id: verdictId, lease: { key, owner, attempt }, isUncounted, earlierShards };
    }
  }
}
