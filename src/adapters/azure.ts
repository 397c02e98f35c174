import * as z from "zod";
import type { PositionedText } from "../engine/request/positioned-text.ts";
import { chunk } from "../values/collections.ts";
import { getKey } from "../values/json.ts";
import { type Point, parseOutput, positioned } from "./placed-text.ts";

const MAKER = "Azure Document Intelligence";

const word = z.object({ content: z.string(), polygon: z.array(z.number()).min(8), confidence: z.number().nullish() });
const size = z.number("Expected the page's size. For Office files and HTML, send `content` as the source").positive();
const result = z.object({
  pages: z.array(z.object({ pageNumber: z.int(), width: size, height: size, words: z.array(word).default([]) })),
});

/**
 * Takes the body of a finished Azure Document Intelligence analysis, or its `analyzeResult`.
 *
 * @example
 * const source = fromAzure((await poller.pollUntilDone()).body);
 */
export function fromAzure(output: unknown): PositionedText {
  const { pages } = parseOutput(MAKER, result, getKey(output, "analyzeResult") ?? output);
  const words = pages.flatMap(({ pageNumber, width, height, words }) =>
    words.map(({ content, polygon, confidence }) => ({
      text: content,
      corners: chunk(polygon, 2).map(([x = 0, y = 0]): Point => [x / width, y / height]),
      page: pageNumber,
      confidence,
    })),
  );
  return positioned(MAKER, words);
}
