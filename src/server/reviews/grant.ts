import { ownName } from "../../contract/toolset.ts";
import { NOT_CONFIRMED } from "../../engine/checks/confirmation.ts";
import { judgeAll } from "../../engine/judge-all.ts";
import type { Vouch } from "../../engine/operation/reading.ts";
import { presentValue } from "../../engine/verdict/present.ts";
import type { Finding, Verdict } from "../../engine/verdict/verdict.ts";
import { hashParts } from "../../values/hash.ts";
import { canonicalJson, stringifyJson } from "../../values/json.ts";
import { parseJsonOrThrow } from "../../values/parse-json.ts";
import { Problem } from "../../values/problem.ts";
import type { Claiming } from "../claims/claim-operations.ts";
import { claimOperations } from "../claims/claim-operations.ts";
import { ReferenceReader } from "../references/reference-reader.ts";
import type { Judged } from "../validate/judge-requests.ts";
import type { ActResult } from "./stored-review.ts";
import { waiverOf } from "./waivers.ts";

/** What a reviewer has allowed an agent's call. The approval claims nothing: the attempt that will run the call does. */
export interface Grant {
  /** Without private fields. */
  arguments: unknown;
  waived: Finding[];
  seenAlike: string[];
  /** The user's tokens. They are for the model's own arguments, and so do not cover a correction. */
  confirmed: readonly string[];
  vouch: Pick<Vouch, "shownThrough"> & { figures: [string, { left: string; shownThrough: number }][] };
  /** A hash of the context that was reviewed. */
  context: string;
  contextReadAt: number | undefined;
}

export const parseGrant = (text = "{}"): Grant => parseJsonOrThrow(text) as unknown as Grant;

const contextHashOf = ({ facts }: Judged): string => hashParts(canonicalJson(facts?.context));

/** A hash that every repeat of a call shares. */
export function callHashOf({ job, verdict, facts, operation }: Judged): string {
  // An operation's key leaves out the facts of the context that change from one attempt to the next.
  const occasion = operation?.isWhole ? operation.key : canonicalJson(facts?.context);
  return hashParts(ownName(job.contract), verdict.tool ?? "", canonicalJson(facts?.value), occasion);
}

/** A reviewer cannot confirm for the user, who is asked when the call comes again. */
export function canBeGranted({ findings }: Verdict): boolean {
  return findings.every(({ severity, code }) => severity === "warn" || code === NOT_CONFIRMED);
}

export function grantFor(approved: Judged, seenAlike: string[]): ActResult["granted"] {
  const { job, facts, waived } = approved;
  const grant: Grant = {
    arguments: presentValue(facts?.value, job.contract.private),
    waived,
    seenAlike,
    confirmed: job.request.confirmed ?? [],
    vouch: { shownThrough: job.vouch?.shownThrough, figures: [...(job.vouch?.figures ?? [])] },
    context: contextHashOf(approved),
    contextReadAt: job.readTimes?.context,
  };
  return { call: callHashOf(approved), grant: stringifyJson(grant) };
}

/** Judges the call again, with fresh references and only the granted findings waived, and claims it. */
export async function useGrant(
  claiming: Claiming,
  judged: Judged,
  reviewId: string,
  grant: Grant,
): Promise<Judged | Problem> {
  const { job, facts, attempt } = judged;
  const now = Date.now();
  // An agent may still send the context that it began with. A new one has newer figures than the reviewer had.
  const isOldContext = contextHashOf(judged) === grant.context;
  const granted = {
    ...job,
    request: { ...job.request, confirmed: [...(job.request.confirmed ?? []), ...grant.confirmed] },
    waives: waiverOf([{ findings: grant.waived, value: facts?.value }]),
    vouch: { ...grant.vouch, figures: new Map(isOldContext ? grant.vouch.figures : []) },
    readTimes: { references: now, context: (isOldContext ? grant.contextReadAt : undefined) ?? now },
  };
  const reader = new ReferenceReader(claiming.access, undefined);
  const judgements = await judgeAll([granted], (wanted) => reader.fetch(wanted));
  const rejudged = judgements.map((each) =>
    each instanceof Problem ? each : { ...each, verdict: { ...each.verdict, review: { id: reviewId } }, attempt },
  );
  const [claimed] = await claimOperations({ ...claiming, seenAlike: grant.seenAlike }, rejudged);
  return claimed as Judged | Problem;
}
