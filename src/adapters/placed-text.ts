// What the adapters share: checking a scanner's output, and turning its polygons into upright boxes.
import type * as z from "zod";
import type { PositionedText, SourceSpan } from "../engine/request/positioned-text.ts";
import { groupBy } from "../values/collections.ts";
import { toPointer } from "../values/pointer.ts";
import { Problem } from "../values/problem.ts";

export type Point = [x: number, y: number];

export interface PlacedText {
  text: string;
  /** As shares of the page, clockwise from where the text's first line begins. */
  corners: Point[];
  page: number;
  confidence?: number | null;
}

export function unreadable(maker: string, why: string): Problem {
  return new Problem("INVALID_REQUEST", `The output of ${maker} cannot be a source. ${why}`);
}

export function parseOutput<Output>(maker: string, schema: z.ZodType<Output>, output: unknown): Output {
  const result = schema.safeParse(output);
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  throw unreadable(maker, `${toPointer(issue?.path ?? []) || "Its root"}: ${issue?.message}`);
}

export const cornersOf = (left: number, top: number, right: number, bottom: number): Point[] => [
  [left, top],
  [right, top],
  [right, bottom],
  [left, bottom],
];

/** For text that runs right, down, left or up, where a point lies once the page is turned upright. */
const TURNS: ((point: Point) => Point)[] = [
  ([x, y]) => [x, y],
  ([x, y]) => [y, 1 - x],
  ([x, y]) => [1 - x, 1 - y],
  ([x, y]) => [1 - y, x],
];

function quarterTurns({ corners: [[x0, y0] = [0, 0], [x1, y1] = [0, 0]] }: PlacedText): number {
  return (Math.round(Math.atan2(y1 - y0, x1 - x0) / (Math.PI / 2)) + 4) % 4;
}

const tidy = (share: number): number => Math.round(Math.min(1, Math.max(0, share)) * 10_000) / 10_000;

function uprightSpans(texts: PlacedText[]): SourceSpan[] {
  const [usual] = [...groupBy(texts, quarterTurns)].sort(([, a], [, b]) => b.length - a.length);
  const turn = TURNS[usual?.[0] ?? 0] as (point: Point) => Point;
  return texts.map(({ text, corners, page, confidence }) => {
    const xs = corners.map((corner) => tidy(turn(corner)[0]));
    const ys = corners.map((corner) => tidy(turn(corner)[1]));
    const box: SourceSpan["box"] = [Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)];
    return typeof confidence === "number" ? { text, box, page, confidence: tidy(confidence) } : { text, box, page };
  });
}

export function positioned(maker: string, texts: PlacedText[]): PositionedText {
  const filled = texts.filter(({ text }) => text.trim() !== "").map((each) => ({ ...each, text: each.text.trim() }));
  if (filled.length === 0) throw unreadable(maker, "It holds no text.");
  return { spans: [...groupBy(filled, ({ page }) => page).values()].flatMap(uprightSpans) };
}
