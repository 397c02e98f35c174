import type { RecordSource } from "../contract/record-source.ts";
import { attempt, Problem } from "../values/problem.ts";
import type { FindRecord } from "./checks/references.ts";
import { NO_RECORDS } from "./checks/references.ts";
import type { Job } from "./pipeline.ts";
import { judging } from "./pipeline.ts";
import type { Judgement } from "./verdict/conclude.ts";

export type FetchRecords = (ids: Map<RecordSource, Set<string>>) => Promise<FindRecord>;

/** Judges many outputs in step, so that each round's records are fetched together. */
export async function judgeAll(jobs: Job[], fetchRecords: FetchRecords): Promise<(Judgement | Problem)[]> {
  const results: (Judgement | Problem)[] = Array(jobs.length);
  const unfinished = new Map(jobs.map((job, index) => [index, judging(job)]));
  let findRecord = NO_RECORDS;
  while (true) {
    const wanted = new Map<RecordSource, Set<string>>();
    for (const [index, steps] of unfinished) {
      const step = attempt(() => steps.next(findRecord));
      if (step instanceof Problem || step.done) {
        results[index] = step instanceof Problem ? step : step.value;
        unfinished.delete(index);
        continue;
      }
      for (const { recordSource, id } of step.value) wanted.getOrInsertComputed(recordSource, () => new Set()).add(id);
    }
    if (unfinished.size === 0) return results;
    findRecord = await fetchRecords(wanted);
  }
}
