import { versionedName } from "../../contract/catalog.ts";
import type { Contract } from "../../contract/contract.ts";
import { shapesOf } from "../../contract/operation/shapes.ts";
import { ownName } from "../../contract/toolset.ts";
import type { Hold } from "../../engine/operation/holds.ts";
import type { Operation } from "../../engine/operation/operation.ts";
import { isAccepted } from "../../engine/verdict/verdict.ts";
import { Decimal } from "../../values/decimal.ts";
import { stringifyJson } from "../../values/json.ts";
import { Problem } from "../../values/problem.ts";
import { callGrouped, mapSome } from "../platform/batch.ts";
import type { Access } from "../platform/env.ts";
import { entryLine } from "../record/make-entry.ts";
import type { Judged } from "../validate/judge-requests.ts";
import type { ClaimRequest, ClaimResult, ClaimTerms, FormerBurden } from "./claim-request.ts";
import { verdictAfter, withOpenClaim } from "./claim-verdicts.ts";
import type { Filing } from "./filed-shapes.ts";
import { callLedger, shardOf } from "./ledger-calls.ts";
import type { Past } from "./look-back.ts";
import { lookBack, NO_PAST } from "./look-back.ts";
import type { Permits } from "./permits.ts";

/** Who claims. */
export interface Claiming {
  access: Access;
  permits: Permits;
  /** The name of the key that sent the output. */
  caller: string;
  /** The verdict ids of similar claims that a reviewer has seen. */
  seenAlike?: string[];
  /** What the output asked for before a reviewer corrected it. */
  uncorrected?: Operation;
}

type Operating = Judged & { operation: Operation };

/** A larger value is not kept with its claim. */
const MAX_VALUE_LENGTH = 64 * 1024;

function isOperating(judged: Judged | Problem): judged is Operating {
  return !(judged instanceof Problem) && judged.operation !== undefined && !judged.job.request.dryRun;
}

/** Claims the operations of accepted outputs, and marks stopped ones that repeat an operation. */
export function claimOperations(claiming: Claiming, all: (Judged | Problem)[]): Promise<(Judged | Problem)[]> {
  return mapSome(all, isOperating, async (due) => {
    const grounds = await callGrouped(
      due,
      ({ job }) => ownName(job.contract),
      (_, group) => groundsFor(claiming, group),
    );
    const requests = due.map((judged, index) => requestFor(claiming, judged, grounds[index] as Grounds | Problem));
    // Together and in order, so that the earlier call of a turn gets a balance that two tools draw on.
    const answers = await mapSome(requests, isRequest, (sent) => claimAll(claiming.access, sent));
    return due.map((judged, index) => {
      const answer = answers[index] as ClaimResult | Problem;
      if (isRetired(answer)) claiming.permits.forget(claiming.access, judged.job.contract);
      return judgedAfter(judged, answer, (grounds[index] as Grounds).past);
    });
  });
}

/** What must be known before the ledger is asked. */
interface Grounds {
  filing: Filing;
  past: Past;
}

/** For outputs of one contract. */
async function groundsFor({ access, permits }: Claiming, due: Operating[]): Promise<(Grounds | Problem)[]> {
  const { contract } = (due[0] as Operating).job;
  // Outputs that are stopped only look, which needs no permit and must not fix the operation's shape.
  const isClaiming = due.some(({ verdict }) => isAccepted(verdict));
  const filing = isClaiming ? await permits.filingFor(access, contract) : { shapes: [], allowedAt: 0 };
  const pasts = await pastsOf(access, contract, due, filing);
  return pasts.map((past) => (past instanceof Problem ? past : { filing, past }));
}

const isRequest = (item: ClaimRequest | ClaimResult | Problem): item is ClaimRequest => "token" in item;
const isRetired = (item: ClaimRequest | ClaimResult | Problem): boolean =>
  "result" in item && item.result === "retired";

async function pastsOf(
  access: Access,
  contract: Contract,
  due: Operating[],
  filing: Filing,
): Promise<(Past | Problem)[]> {
  if (!contract.operation?.formerly.length) return due.map(() => NO_PAST);
  const retires = { shapes: shapesOf(contract).former.map(({ id }) => id), allowedAt: filing.allowedAt };
  const operations = due.map(({ operation }) => operation);
  return lookBack(access, operations, retires);
}

function claimAll(access: Access, requests: ClaimRequest[]): Promise<(ClaimResult | Problem)[]> {
  return callGrouped(
    requests,
    ({ key }) => shardOf(key),
    (shard, group) => callLedger(access, shard, (ledger) => ledger.claimAll(group)),
  );
}

/** The question for the ledger, or the answer where the past has given it. */
function requestFor(
  claiming: Claiming,
  judged: Operating,
  grounds: Grounds | Problem,
): ClaimRequest | ClaimResult | Problem {
  if (grounds instanceof Problem) return grounds;
  const { filing, past } = grounds;
  if (past.duplicate) return { result: "duplicate", claim: past.duplicate };
  const { verdict, operation } = judged;
  const { key, aliases, likenesses } = operation;
  const token = verdict.id;
  const name = judged.attempt?.name;
  if (verdict.decision === "BLOCK") return { key, aliases, likenesses: [], token, name };
  const terms = isAccepted(verdict) ? termsOf(claiming, judged, filing, past) : undefined;
  return { key, aliases, likenesses, formerlyAlike: past.alike, token, name, terms };
}

function termsOf(
  { caller, seenAlike, uncorrected }: Claiming,
  judged: Operating,
  filing: Filing,
  past: Past,
): ClaimTerms {
  const { verdict, operation, attempt } = judged;
  const { contract } = judged.job;
  const value = stringifyJson(verdict.value);
  const claimed = withOpenClaim(verdict, operation.key);
  const claimedText = stringifyJson(claimed);
  return {
    contract: versionedName(contract),
    caller,
    value: value.length <= MAX_VALUE_LENGTH ? value : null,
    holds: operation.holds.map(({ hold }, index) => withFormerBurden(hold, past.burdens.get(index))),
    retentionMs: retentionOf(contract, operation),
    filing,
    acceptance: attempt && { ...attempt, verdict: claimedText },
    subject: judged.subject,
    entry: entryLine(judged, caller, claimed, claimedText),
    seenAlike,
    otherLikenesses: uncorrected?.likenesses,
  };
}

function withFormerBurden(hold: Hold, burdens: FormerBurden[] | undefined): ClaimTerms["holds"][number] {
  if (!burdens) return hold;
  const certain = Decimal.sum(burdens.map((burden) => burden.certain)).toString();
  const doubtful = Decimal.sum(burdens.map((burden) => burden.doubtful)).toString();
  return { ...hold, former: { certain, doubtful } };
}

/** A hold ends with its claim, so the claim must outlast the time in which the source may not show it. */
function retentionOf({ operation: plan }: Contract, { holds }: Operation): number | null {
  const isNeverShown = holds.some(({ hold }) => hold.reading === undefined);
  if (plan?.retentionMs === undefined || isNeverShown) return null;
  return plan.retentionMs + holds.reduce((longest, hold) => Math.max(longest, hold.plan.lagMs ?? 0), 0);
}

/** A blocked output is blocked whatever the ledger would have said. */
function unlessBlocked(judged: Judged, problem: Problem): Judged | Problem {
  return judged.verdict.decision === "BLOCK" ? judged : problem;
}

function judgedAfter(judged: Operating, answer: ClaimResult | Problem, past: Past): Judged | Problem {
  if (answer instanceof Problem) return unlessBlocked(judged, answer);
  if (answer.result === "superseded") return new Problem("IN_FLIGHT", "A later attempt has taken over.");
  if (answer.result === "retired")
    return new Problem("STORE_UNAVAILABLE", "A deploy is changing this operation's key.");
  return { ...judged, verdict: verdictAfter(judged.job.contract, judged.verdict, judged.operation, answer, past) };
}
