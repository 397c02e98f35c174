import type { PlacedHold } from "../../engine/operation/holds.ts";
import type { Operation } from "../../engine/operation/operation.ts";
import type { NamedClaim } from "../../engine/verdict/verdict.ts";
import { Problem } from "../../values/problem.ts";
import { callGrouped } from "../platform/batch.ts";
import type { Access } from "../platform/env.ts";
import type { FormerAnswer, FormerQuery } from "./claim-request.ts";
import type { Filing } from "./filed-shapes.ts";
import { callLedger, shardOf } from "./ledger-calls.ts";

/** What is stored of an operation under its former keys. */
export interface Past {
  duplicate: NamedClaim | undefined;
  alike: NamedClaim[];
  /** By the index of the hold that they count for. */
  burdens: Map<number, FormerAnswer["burdens"]>;
}

export const NO_PAST: Past = { duplicate: undefined, alike: [], burdens: new Map() };

interface Question {
  operationIndex: number;
  shard: string;
  holdIndexes: number[];
  query: FormerQuery;
}

/** Asks the ledgers in which former keys filed these operations. Nothing new is filed there, so the answers hold. */
export async function lookBack(access: Access, operations: Operation[], retires: Filing): Promise<(Past | Problem)[]> {
  const questions = operations.flatMap((operation, index) => questionsFor(operation, index, retires));
  const answers = await callGrouped(
    questions,
    ({ shard }) => shard,
    (shard, group) => callLedger(access, shard, (ledger) => ledger.lookBack(group.map(({ query }) => query))),
  );

  const pasts: (Past | Problem)[] = operations.map(() => ({ duplicate: undefined, alike: [], burdens: new Map() }));
  for (const [index, { operationIndex, holdIndexes }] of questions.entries()) {
    const answer = answers[index] as FormerAnswer | Problem;
    const past = pasts[operationIndex] as Past | Problem;
    if (answer instanceof Problem) pasts[operationIndex] = answer;
    else if (!(past instanceof Problem)) addAnswer(past, answer, holdIndexes);
  }
  return pasts;
}

function questionsFor(operation: Operation, operationIndex: number, retires: Filing): Question[] {
  const { formerKeys, formerLikenesses, formerBalances, holds } = operation;
  const shards = new Set([
    ...[...formerKeys, ...formerLikenesses].map(shardOf),
    ...formerBalances.map(({ shard }) => shard),
  ]);
  return [...shards].map((shard) => {
    const here = formerBalances.filter((former) => former.shard === shard);
    const balances = here.map(({ balance, holdIndex }) => {
      const { reading, listed } = (holds[holdIndex] as PlacedHold).hold;
      return { balance, reading, listed };
    });
    const keys = formerKeys.filter((key) => shardOf(key) === shard);
    const likenesses = formerLikenesses.filter((key) => shardOf(key) === shard);
    return {
      operationIndex,
      shard,
      holdIndexes: here.map(({ holdIndex }) => holdIndex),
      query: { keys, likenesses, balances, retires },
    };
  });
}

function addAnswer(past: Past, { duplicate, alike, burdens }: FormerAnswer, holdIndexes: number[]): void {
  past.duplicate ??= duplicate;
  past.alike.push(...alike);
  for (const [index, burden] of burdens.entries())
    past.burdens.getOrInsertComputed(holdIndexes[index] as number, () => []).push(burden);
}
