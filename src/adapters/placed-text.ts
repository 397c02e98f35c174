// What the adapters share: checking a scanner's output, and turning its polygons into upright boxes.
import type * as z from "zod";
import type { PositionedText, SourceSpan } from "../engine/request/positioned-text.ts";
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

/** Which way a text runs, as an index of `TURNS`. */
function quarterTurns({ corners }: PlacedText): number {
  const [startX, startY] = corners[0] ?? [0, 0];
  const [endX, endY] = corners[1] ?? [0, 0];
  const angle = Math.atan2(endY - startY, endX - startX);
  return (Math.round(angle / (Math.PI / 2)) + 4) % 4;
}

/** From 0 to 1, with four decimal places. */
const toShare = (value: number): number => Math.round(Math.min(1, Math.max(0, value)) * 10_000) / 10_000;

/** The texts of one page, turned so that most of them run to the right. */
function uprightSpans(texts: PlacedText[]): SourceSpan[] {
  const byCount = [...Map.groupBy(texts, quarterTurns)].sort(([, a], [, b]) => b.length - a.length);
  const [commonestTurns = 0] = byCount[0] ?? [];
  const turn = TURNS[commonestTurns] as (point: Point) => Point;
  return texts.map(({ text, corners, page, confidence }) => {
    const upright = corners.map(turn);
    const xs = upright.map(([x]) => toShare(x));
    const ys = upright.map(([, y]) => toShare(y));
    const box: SourceSpan["box"] = [Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)];
    return typeof confidence === "number" ? { text, box, page, confidence: toShare(confidence) } : { text, box, page };
  });
}

export function positioned(maker: string, texts: PlacedText[]): PositionedText {
  const filled = texts.filter(({ text }) => text.trim() !== "").map((each) => ({ ...each, text: each.text.trim() }));
  if (filled.length === 0) throw unreadable(maker, "It holds no text.");
  return { spans: [...Map.groupBy(filled, ({ page }) => page).values()].flatMap(uprightSpans) };
}
