import * as z from "zod";
import { addCounts } from "../../analysis/distribution.ts";
import { contractsIn } from "../../contract/toolset.ts";
import { subjectKey } from "../../engine/verdict/subject.ts";
import { chunk, total } from "../../values/collections.ts";
import { canonicalIdentifier } from "../../values/identifier.ts";
import { Problem } from "../../values/problem.ts";
import { callLedger, shardOf } from "../claims/ledger-calls.ts";
import { ledgerShardsOf } from "../claims/list-claims.ts";
import { eraseFromDeadLetters } from "../events/dead-letters.ts";
import type { Call } from "../http/route.ts";
import { patiently } from "../http/route.ts";
import { callArchive } from "../record/archive.ts";
import { catchUp } from "../record/catch-up.ts";
import { type Erasure, type Head, periodOf } from "../record/entry.ts";
import { callIndex, indexShardOf } from "../record/record-index.ts";
import { findEntry, periodOfId } from "../record/search.ts";
import { callEveryRetries } from "../retries/retry-calls.ts";
import { callReviews } from "../reviews/reviews.ts";
import { acceptanceId } from "../reviews/stored-review.ts";
import { callStatistics } from "../statistics/statistics.ts";
import type { Target } from "./target.ts";

export const countsSchema = z
  .object({ verdicts: z.int(), reviews: z.int(), claims: z.int(), retries: z.int(), samples: z.int() })
  .meta({ id: "Erased", description: "How many of each lost their content" });

/**
 * What an erasure found.
 * @example const { verdicts, claims } = await client.erase({ subject: "customer-1" });
 */
export type ErasedCounts = z.infer<typeof countsSchema>;

const PARALLEL_PERIODS = 8;

interface Plan {
  target: Target;
  /** Where the record may have the entries of each erasure. */
  places: { erasure: Erasure; period: number }[];
  /** Whose samples to look through. */
  contracts: string[];
  shards: string[];
}

const sumOf = async (counts: Promise<number>[]): Promise<number> => total(await Promise.all(counts));

/** Each step may be repeated, so a call that fails midway is simply made again. */
async function carryOut(call: Call, { target, places, contracts, shards }: Plan): Promise<ErasedCounts> {
  const access = patiently(call);
  let verdicts = 0;
  for (const some of chunk(places, PARALLEL_PERIODS)) {
    verdicts += await sumOf(
      some.map(({ erasure, period }) => callArchive(access, period, (archive) => archive.erase(erasure))),
    );
  }
  // Before the ledger, where an approval would put its content again.
  const reviews = await callReviews(access, (each) => each.erase(target));
  if (reviews === undefined) throw new Problem("IN_FLIGHT", "A review of this content is being decided. Try again.");
  const [claims, retries, samples] = await Promise.all([
    sumOf(shards.map((shard) => callLedger(access, shard, (ledger) => ledger.erase(target)))),
    sumOf(callEveryRetries(access, (each) => each.erase(target))),
    sumOf(contracts.map((name) => callStatistics(access, name, (statistics) => statistics.erase(target)))),
  ]);
  await eraseFromDeadLetters(access, target);
  // The entry of a review's end, and any that came meanwhile.
  await catchUp(call);
  return { verdicts, reviews, claims, retries, samples };
}

function contractsWithSubject({ runtime: { catalog } }: Call, named: string | undefined): string[] {
  const all = catalog.served
    .filter((served) => contractsIn(served).some(({ subject }) => subject))
    .map(({ name }) => name);
  const isServed = catalog.served.some(({ name }) => name === named);
  // One that is no longer served may still have entries.
  if (named !== undefined && (all.includes(named) || !isServed)) return [named];
  if (named === undefined && all.length > 0) return [...new Set(all)];
  throw new Problem(
    "INVALID_REQUEST",
    `${named === undefined ? "No contract names a" : `"${named}" names no`} \`subject\`, so nothing is filed under one.`,
  );
}

/** Letter case tells two people apart, unless the field is an `identifier()`. */
function spellingsOf({ runtime: { catalog } }: Call, name: string, subject: string): string[] {
  const isFolded = catalog.contracts.some((contract) => contract.name === name && contract.subject?.isIdentifier);
  return [...new Set([subject, isFolded ? canonicalIdentifier(subject) : subject])];
}

export async function eraseSubject(call: Call, subject: string, contract: string | undefined): Promise<ErasedCounts> {
  const access = patiently(call);
  const contracts = contractsWithSubject(call, contract);
  const erased = { at: Date.now(), by: call.caller.name };
  const subjects = contracts.flatMap((name) =>
    spellingsOf(call, name, subject).map((each) => subjectKey(access.tenant, name, each)),
  );
  await catchUp(call);
  const places = await Promise.all(
    subjects.map(async (key) => {
      const erasure = { ...erased, key };
      const periods = await callIndex(access, indexShardOf(key), (index) => index.noteErasure(erasure));
      return periods.map((period) => ({ erasure, period }));
    }),
  );
  const target = { ...erased, subjects, verdictIds: [], claimKeys: [], notes: [], mentions: subject };
  const corrected = await callReviews(access, (reviews) => reviews.relatives(target));
  const ofCorrected = corrected.length > 0 ? await eraseVerdicts(call, corrected) : {};
  const shards = await ledgerShardsOf(access, call.runtime.catalog);
  const counts = await carryOut(call, { target, places: places.flat(), contracts, shards });
  return addCounts(counts, ofCorrected) as ErasedCounts;
}

async function callsOfTurn(call: Call, id: string): Promise<string[]> {
  const entry = await findEntry(call.access, id);
  if (entry?.body) return JSON.parse(entry.body).calls;
  throw new Problem(
    "NOT_FOUND",
    "The record has no turn with this id, or not yet. Erase each of its calls by its own id.",
  );
}

export async function eraseVerdict(call: Call, id: string): Promise<ErasedCounts> {
  await catchUp(call);
  const named = id.endsWith("-turn") ? await callsOfTurn(call, id) : [id.replace(acceptanceId(""), "")];
  const relatives = await callReviews(call.access, (reviews) => reviews.relatives({ subjects: [], verdictIds: named }));
  return eraseVerdicts(call, [...named, ...relatives]);
}

/** Each with its approval, which holds the same content. */
async function eraseVerdicts(call: Call, ids: string[]): Promise<ErasedCounts> {
  const access = patiently(call);
  const erased = { at: Date.now(), by: call.caller.name };
  const verdictIds = [...new Set(ids)].flatMap((id) => [id, acceptanceId(id)]);
  const entries = await Promise.all(verdictIds.map((each) => findEntry(access, each)));
  const heads = entries.flatMap((entry): Head | [] => entry?.head ?? []);
  const places = verdictIds.flatMap((key, index) => {
    // An entry that is still in the queue will come to the period of its id.
    const at = entries[index]?.head.at;
    const period = at === undefined ? periodOfId(key) : periodOf(at);
    return period === undefined ? [] : { erasure: { ...erased, key }, period };
  });

  const claimKeys = heads.flatMap(({ claim }) => claim ?? []);
  const notes = heads.flatMap(({ note }) => note ?? []);
  // A claim may outlive its entry. Then every ledger must be searched for it.
  const isOnRecord = heads.length > 0;
  const shards = isOnRecord ? [...new Set(claimKeys.map(shardOf))] : await ledgerShardsOf(access, call.runtime.catalog);
  const contracts = new Set(
    isOnRecord ? heads.map(({ contract }) => contract) : call.runtime.catalog.served.map(({ name }) => name),
  );
  const target = {
    ...erased,
    subjects: [],
    verdictIds,
    claimKeys: isOnRecord ? claimKeys : undefined,
    notes,
    mentions: undefined,
  };
  return carryOut(call, { target, places, contracts: [...contracts], shards });
}
