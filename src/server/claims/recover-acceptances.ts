import { asProblem, Problem } from "../../values/problem.ts";
import type { Access } from "../platform/env.ts";
import type { Recovery } from "./acceptances.ts";
import { callLedger, everyShard } from "./ledger-calls.ts";

/** The text of the verdict that was accepted, or undefined if none was. */
type Recovered = string | Problem | undefined;

/** Asks every shard of these ledgers, because the references that led to a key may have changed since. */
async function askEveryShard(access: Access, shardCounts: number[], wanted: Recovery[]): Promise<Recovered[]> {
  if (wanted.length === 0) return [];
  const ask = (shard: string): Promise<(string | undefined)[] | Problem> =>
    callLedger(access, shard, (ledger) => ledger.recoverAll(wanted)).catch(asProblem);
  const answers = await Promise.all(everyShard(shardCounts).map(ask));
  const lists = answers.filter(Array.isArray);
  const problem = answers.find((answer) => answer instanceof Problem);
  return wanted.map((_, index) => lists.find((verdicts) => verdicts[index])?.[index] ?? problem);
}

/** The verdict that each token was accepted with. Taking over writes to every shard, so they are first only read. */
export async function recoverAcceptances(
  access: Access,
  shardCounts: number[],
  wanted: Recovery[],
): Promise<Recovered[]> {
  const tokens = wanted.map(({ token }) => ({ token }));
  const stored = await askEveryShard(access, shardCounts, tokens);
  const takesOver = (index: number): boolean => stored[index] === undefined && wanted[index]?.attempt !== undefined;
  const takeovers = wanted.filter((_, index) => takesOver(index));
  const late = (await askEveryShard(access, shardCounts, takeovers)).values();
  return stored.map((verdict, index) => (takesOver(index) ? late.next().value : verdict));
}
