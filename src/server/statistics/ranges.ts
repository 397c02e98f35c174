import { DAY, floorTo, HOUR, MINUTE } from "../../values/time.ts";

/** Coarsest first. Each event is added at every step, and to a total (step 0) that lasts while its series has traffic. */
export const STEPS = [
  { step: DAY, keptFor: 400 * DAY },
  { step: HOUR, keptFor: 31 * DAY },
  { step: MINUTE, keptFor: 3 * DAY },
];

export interface Range {
  step: number;
  from: number;
  to: number;
}

/** The fewest buckets that cover a window, none of them longer than `longest`. */
export function rangesFor(from: number, to: number, now: number, longest: number): Range[] {
  const finest = (time: number): number => STEPS.findLast(({ keptFor }) => time > now - keptFor + DAY)?.step ?? DAY;
  const cover = (start: number, end: number, level: number): Range[] => {
    const step = STEPS[level]?.step;
    if (step === undefined || start >= end) return [];
    const first = floorTo(start + step - 1, step);
    const last = floorTo(end, step);
    if (first >= last || (step > longest && step > finest(first))) return cover(start, end, level + 1);
    return [...cover(start, first, level + 1), { step, from: first, to: last }, ...cover(last, end, level + 1)];
  };
  return cover(floorTo(from, finest(from)), floorTo(to + finest(to) - 1, finest(to)), 0);
}

/** The step of a timeline of this length. */
export function stepFor(lengthMs: number): number {
  if (lengthMs <= 3 * HOUR) return MINUTE;
  return lengthMs <= 7 * DAY ? HOUR : DAY;
}
