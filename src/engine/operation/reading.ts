import type { HoldPlan, OperationPlan } from "../../contract/operation/plan.ts";
import { isAbsent } from "../../values/json.ts";
import { Problem } from "../../values/problem.ts";
import { HOUR, MINUTE, parseTime } from "../../values/time.ts";
import type { RuleRun } from "../checks/rule-run.ts";

/** What is known of the completed holds that one reading of a balance shows. Times are in milliseconds, and 0 is "none". */
export interface Reading {
  /** When the reading began. It shows each hold that was confirmed by then. */
  at: number;
  /** It shows each hold that was completed by this time. */
  completedBy: number;
  /** The part of that which rests on a reviewer's word. */
  vouchedThrough?: number;
}

/** Reviewers' word about an output's balances. */
export interface Vouch {
  /** The source now shows each hold that was completed by this time. */
  shownThrough: number | undefined;
  /** What the source said was left, and the holds that it then showed, by the balance's id. It replaces a figure in the context. */
  figures: ReadonlyMap<string, { left: string; shownThrough: number }>;
}

/** When the figures of an output were read. */
export interface ReadTimes {
  /** Just before its references were fetched. */
  references: number;
  /** When its context arrived. For a review, that was long before. */
  context: number;
}

/** A caller's clock may be this far ahead of ours. */
const MAX_CLOCK_SKEW_MS = MINUTE;

export function readingOf(hold: HoldPlan, { retentionMs }: OperationPlan, run: RuleRun, times: ReadTimes): Reading {
  const at = hold.against.root === "refs" ? times.references : contextReadAt(hold, run, times.context);
  const isOlderThanClaims = retentionMs !== undefined && (at ?? times.context) < times.references - retentionMs;
  if (isOlderThanClaims && hold.against.root === "context") {
    const detail =
      "The balance was read longer ago than the operation's `retention`, so holds that it lacks may be forgotten.";
    throw new Problem("INVALID_CONTEXT", `${detail} Read it again.`);
  }
  if (at === undefined) return { at: 0, completedBy: 0 };
  return { at, completedBy: hold.lagMs === undefined ? 0 : at - hold.lagMs };
}

export function withVouch(reading: Reading, shownThrough: number): Reading {
  return { at: reading.at, completedBy: Math.max(reading.completedBy, shownThrough), vouchedThrough: shownThrough };
}

function contextReadAt({ readAt }: HoldPlan, run: RuleRun, arrivedAt: number): number | undefined {
  const text = readAt && run.read(readAt);
  if (!readAt || isAbsent(text)) return undefined;
  const time = parseTime(String(text));
  if (!time || time.epochMs > arrivedAt + MAX_CLOCK_SKEW_MS) {
    throw new Problem("INVALID_CONTEXT", `${readAt.text} must be a time in the past, with its offset.`);
  }
  // A date says nothing of the hour or the zone, so it counts from the earliest moment at which it was that day anywhere.
  if (time.offsetMinutes === undefined) return time.epochMs - 14 * HOUR;
  // A time after its own arrival comes from a clock that is ahead, and nothing says by how much.
  return time.epochMs > arrivedAt ? time.epochMs - MAX_CLOCK_SKEW_MS : time.epochMs;
}
