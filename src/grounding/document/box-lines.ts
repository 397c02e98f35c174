// Finds the lines of a page among boxes that come in any order, from a scan that may be tilted.
import { type Extent, overlapOf } from "./extent.ts";

export interface Placed extends Extent {
  /** Half way between its top and its bottom. */
  middle: number;
  height: number;
}

const STEPS_EACH_WAY = 12;
/** The steepest tilt that is tried, in heights of a line across the width of the text. */
const MAX_TILT = 3;
/** A tilt must line the boxes up this much better than none does. */
const MIN_GAIN = 1.03;
const MAX_BOXES_FOR_TILT = 400;
const MAX_OPEN_LINES = 4;
const MAX_NEIGHBOURS = 24;

export const median = (values: number[]): number => values.sort((a, b) => a - b)[values.length >> 1] ?? 0;
const centreOf = ({ left, right }: Placed): number => (left + right) / 2;

/** How well boxes at different places across the page share their heights, once the slope is taken out. */
function alignment(boxes: Placed[], slope: number, lineHeight: number): number {
  const levels = Float64Array.from(boxes, (box) => box.middle - slope * centreOf(box)).sort();
  const reach = lineHeight / 2;
  let sum = 0;
  for (let first = 0; first < levels.length; first++) {
    const last = Math.min(levels.length, first + MAX_NEIGHBOURS);
    for (let second = first + 1; second < last; second++) {
      const closeness = 1 - ((levels[second] as number) - (levels[first] as number)) / reach;
      if (!(closeness > 0)) break;
      sum += closeness;
    }
  }
  return sum;
}

function slopeOf(page: Placed[]): number {
  const boxes = page.slice(0, MAX_BOXES_FOR_TILT);
  const lineHeight = median(boxes.map(({ height }) => height));
  const width = Math.max(...boxes.map(({ right }) => right)) - Math.min(...boxes.map(({ left }) => left));
  if (width <= 0) return 0;
  let best = { slope: 0, score: alignment(boxes, 0, lineHeight) * MIN_GAIN };
  for (let step = 1; step <= STEPS_EACH_WAY; step++) {
    const size = (step / STEPS_EACH_WAY) * MAX_TILT * (lineHeight / width);
    // A table also lines up when each row meets the next one's end, so a steep tilt needs more to show for it.
    const handicap = 1 - step / STEPS_EACH_WAY / 8;
    for (const slope of [size, -size]) {
      const score = alignment(boxes, slope, lineHeight) * handicap;
      if (score > best.score) best = { slope, score };
    }
  }
  return best.slope;
}

/** One stands over the other. A scanner's boxes may also overlap side by side, and those are level. */
function collides(a: Placed, b: Placed): boolean {
  if (Math.abs(a.middle - b.middle) < Math.max(a.height, b.height) / 3) return false;
  return overlapOf(a, b) > Math.min(a.right - a.left, b.right - b.left) / 2;
}

interface OpenLine<Box> {
  boxes: Box[];
  level: number;
  height: number;
}

/** From the top down, each from left to right. */
export function linesOfBoxes<Box extends Placed>(page: Box[]): Box[][] {
  const sorted = page.toSorted((a, b) => a.middle - b.middle || a.left - b.left);
  const slope = slopeOf(sorted);
  const levelOf = (box: Placed): number => box.middle - slope * centreOf(box);
  const maxHeight = 1.6 * median(page.map(({ height }) => height));
  const lines: OpenLine<Box>[] = [];
  for (const box of sorted.sort((a, b) => levelOf(a) - levelOf(b))) {
    const level = levelOf(box);
    // A tall box, such as a paragraph's, must not draw two lines together.
    const fits = (line: OpenLine<Box>): boolean =>
      level - line.level <= 0.3 * (Math.min(line.height, maxHeight) + Math.min(box.height, maxHeight)) &&
      !line.boxes.slice(-MAX_NEIGHBOURS).some((other) => collides(box, other));
    const line = lines.slice(-MAX_OPEN_LINES).findLast(fits);
    if (line) {
      line.boxes.push(box);
      // Both are means over the line's boxes.
      line.level += (level - line.level) / line.boxes.length;
      line.height += (box.height - line.height) / line.boxes.length;
    } else {
      lines.push({ boxes: [box], level, height: box.height });
    }
  }
  return lines.map(({ boxes }) => boxes.sort((a, b) => a.left - b.left));
}
