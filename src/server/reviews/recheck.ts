import { bareName, type Catalog, versionedName } from "../../contract/catalog.ts";
import type { Contract } from "../../contract/contract.ts";
import { isToolset } from "../../contract/toolset.ts";
import type { FetchRecords } from "../../engine/judge-all.ts";
import { judgeAll } from "../../engine/judge-all.ts";
import type { Operation } from "../../engine/operation/operation.ts";
import type { Vouch } from "../../engine/operation/reading.ts";
import type { CheckedRequest } from "../../engine/request/request.ts";
import { checkRequest } from "../../engine/request/request.ts";
import { presentValue } from "../../engine/verdict/present.ts";
import { parseVerdict } from "../../engine/verdict/verdict.ts";
import { brief } from "../../schema/schema.ts";
import { type Difference, differences } from "../../values/differences.ts";
import type { Flaw } from "../../values/parse-json.ts";
import { parseJsonOrThrow } from "../../values/parse-json.ts";
import { orThrow, Problem } from "../../values/problem.ts";
import type { Attempt } from "../claims/acceptances.ts";
import type { Access } from "../platform/env.ts";
import { ReferenceReader } from "../references/reference-reader.ts";
import type { Runtime } from "../runtime.ts";
import type { Judged } from "../validate/judge-requests.ts";
import type { Shown } from "./shown.ts";
import type { StoredReview } from "./stored-review.ts";
import { acceptanceId } from "./stored-review.ts";
import type { Seen } from "./waivers.ts";
import { waiverOf } from "./waivers.ts";

export interface Correction {
  output: unknown;
  flaw: Flaw | undefined;
}

export interface Rechecking {
  contract: Contract;
  review: StoredReview;
  attempt: Attempt | undefined;
  correction: Correction | undefined;
  shown: Shown[];
  vouch: Vouch;
}

interface Rechecked {
  judged: Judged;
  seen: Seen[];
  /** For a correction, the operation that the model's own output asked for. */
  uncorrected: Operation | undefined;
  changes: Difference[] | undefined;
}

const MAX_CHANGES = 100;

/** Undefined if either does not fit the schema. */
function changesBetween({ private: hidden }: Contract, before: unknown, after: unknown): Difference[] | undefined {
  if (before === undefined || after === undefined) return undefined;
  const changes = differences(presentValue(before, hidden), presentValue(after, hidden)).slice(0, MAX_CHANGES);
  return changes.map((change) => ({ path: change.path, before: brief(change.before), after: brief(change.after) }));
}

/** The review's own version, or else the one that has taken its place. */
export function contractFor(catalog: Catalog, review: StoredReview): Contract | undefined {
  const name = bareName(review.contract);
  const own = catalog.served.find((each) => versionedName(each) === review.contract);
  const served = own ?? (catalog.served.some((each) => each.name === name) ? catalog.find(name) : undefined);
  if (!served || !isToolset(served)) return served;
  return served.tools.get(parseVerdict(review.verdict).tool ?? "");
}

export function servedContractFor(catalog: Catalog, review: StoredReview): Contract {
  const contract = contractFor(catalog, review);
  if (contract) return contract;
  const detail = `The contract ${review.contract} is no longer served, so nothing can check this output.`;
  throw new Problem("CONFLICT", `${detail} Reject it, or serve a version of that contract again.`);
}

/** Judges the output again with fresh references, and waives what the reviewer has seen. */
export async function recheck(runtime: Runtime, access: Access, rechecking: Rechecking): Promise<Rechecked> {
  const { contract, review, attempt, correction, shown, vouch } = rechecking;
  const original = parseJsonOrThrow(review.request) as CheckedRequest;
  const { response: _response, flaw: _flaw, note: _note, ...setting } = original;
  const requestFor = (corrected: Partial<Correction> | undefined): CheckedRequest =>
    corrected ? checkRequest({ ...setting, output: corrected.output }, corrected.flaw) : original;

  const controls = await runtime.controls.read(access, contract);
  const readTimes = { references: Date.now(), context: review.created };
  const job = {
    contract,
    id: acceptanceId(review.id),
    tenant: access.tenant,
    nowMs: runtime.now(),
    controls,
    readTimes,
    vouch,
  };
  const reader = new ReferenceReader(access, undefined);
  const fetchRecords: FetchRecords = (wanted) => reader.fetch(wanted);

  // What was shown is only judged for its canonical form.
  const shownJobs = shown.map((each) => ({
    ...job,
    request: { ...requestFor(each.correction), dryRun: true },
    waives: () => false,
  }));
  const shownJudgements = await judgeAll(shownJobs, fetchRecords);
  const seen = shown.map(({ findings }, index) => {
    const judgement = shownJudgements[index];
    return { findings, value: judgement instanceof Problem ? undefined : judgement?.facts?.value };
  });

  const [judgement] = await judgeAll(
    [{ ...job, request: requestFor(correction), waives: waiverOf(seen) }],
    fetchRecords,
  );
  const { verdict, ...rest } = orThrow(judgement);
  const [ofModel] = shownJudgements;
  const uncorrected = correction && !(ofModel instanceof Problem) ? ofModel?.operation : undefined;
  const changes = correction && changesBetween(contract, seen[0]?.value, rest.facts?.value);
  return {
    judged: { ...rest, verdict: { ...verdict, review: { id: review.id } }, attempt },
    seen,
    uncorrected,
    changes,
  };
}
