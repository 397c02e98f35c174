import * as z from "zod";
import type { PositionedText } from "../engine/request/positioned-text.ts";
import { getKey } from "../values/json.ts";
import { type Point, parseOutput, positioned, unreadable } from "./placed-text.ts";

const MAKER = "Google Document AI";

// Its JSON leaves zeros out and writes 64-bit numbers as text. Its Node client gives them as objects.
const number = z.coerce.number().nullish();
const layout = z.object({
  textAnchor: z.object({ textSegments: z.array(z.object({ startIndex: number, endIndex: number })) }),
  boundingPoly: z.object({ normalizedVertices: z.array(z.object({ x: number, y: number })).min(1) }),
  confidence: number,
});
const document = z.object({
  text: z.string(),
  pages: z.array(z.object({ pageNumber: z.int(), lines: z.array(z.object({ layout })).default([]) })),
  shardInfo: z.object({ shardCount: number }).nullish(),
});

/**
 * Takes a `Document` of Google Document AI or the response that holds it, with its keys as in the REST API.
 *
 * @example
 * const [response] = await client.processDocument(request);
 * const source = fromGoogle(response);
 */
export function fromGoogle(output: unknown): PositionedText {
  const { text, pages, shardInfo } = parseOutput(MAKER, document, getKey(output, "document") ?? output);
  if ((shardInfo?.shardCount ?? 1) > 1) throw unreadable(MAKER, "It is one shard of several. Merge them first.");
  // Its indexes count characters, where a string's count UTF-16 units.
  const characters = [...text];
  const lines = pages.flatMap(({ pageNumber, lines }) =>
    lines.map(({ layout: { textAnchor, boundingPoly, confidence } }) => ({
      text: textAnchor.textSegments
        .map(({ startIndex, endIndex }) => characters.slice(startIndex ?? 0, endIndex ?? 0).join(""))
        .join(""),
      corners: boundingPoly.normalizedVertices.map(({ x, y }): Point => [x ?? 0, y ?? 0]),
      page: pageNumber,
      confidence: confidence || undefined,
    })),
  );
  return positioned(MAKER, lines);
}
