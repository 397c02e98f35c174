import type { RecordSource } from "../contract/record-source.ts";
import { upsert } from "../values/collections.ts";
import { attempt, Problem } from "../values/problem.ts";
import type { FindRecord, RecordId } from "./checks/references.ts";
import { type Job, type Judging, judging } from "./pipeline.ts";
import type { Judgement } from "./verdict/conclude.ts";

/** Judges many outputs in step, so that each round's records are fetched together. */
export async function judgeAll(
  jobs: Job[],
  fetchRecords: (ids: Map<RecordSource, Set<string>>) => FindRecord | Promise<FindRecord>,
): Promise<(Judgement | Problem)[]> {
  const results: (Judgement | Problem)[] = [];
  let waiting = jobs.map((job, index): [number, Judging] => [index, judging(job)]);
  let records: FindRecord = () => undefined;
  while (waiting.length > 0) {
    const wanted = new Map<RecordSource, Set<string>>();
    waiting = waiting.filter(([index, steps]) => {
      const step = attempt(() => steps.next(records));
      if (step instanceof Problem) results[index] = step;
      else if (step.done) results[index] = step.value;
      else for (const { source, id } of step.value as RecordId[]) upsert(wanted, source, () => new Set()).add(id);
      return results[index] === undefined;
    });
    const fetched = waiting.length > 0 ? fetchRecords(wanted) : records;
    records = fetched instanceof Promise ? await fetched : fetched;
  }
  return results;
}
