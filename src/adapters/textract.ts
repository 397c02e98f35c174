import * as z from "zod";
import type { PositionedText } from "../engine/request/positioned-text.ts";
import { toList } from "../values/collections.ts";
import { cornersOf, type PlacedText, type Point, parseOutput, positioned, unreadable } from "./placed-text.ts";

const MAKER = "Textract";

const block = z.object({
  BlockType: z.string(),
  Text: z.string().nullish(),
  Confidence: z.number().nullish(),
  Page: z.int().nullish(),
  Geometry: z
    .object({
      BoundingBox: z.object({ Left: z.number(), Top: z.number(), Width: z.number(), Height: z.number() }),
      Polygon: z.array(z.object({ X: z.number(), Y: z.number() })).nullish(),
    })
    .nullish(),
});
const blocks = z.array(block).nullish();
const response = z.object({
  Blocks: blocks,
  ExpenseDocuments: z.array(z.object({ Blocks: blocks })).nullish(),
  NextToken: z.string().nullish(),
});

function lineOf({ BlockType, Text, Confidence, Page, Geometry }: z.infer<typeof block>): PlacedText[] {
  if (BlockType !== "LINE" || !Text || !Geometry) return [];
  const { Left, Top, Width, Height } = Geometry.BoundingBox;
  const polygon = Geometry.Polygon?.map(({ X, Y }): Point => [X, Y]);
  const corners = polygon?.length ? polygon : cornersOf(Left, Top, Left + Width, Top + Height);
  return [{ text: Text, corners, page: Page ?? 1, confidence: Confidence && Confidence / 100 }];
}

/**
 * Takes a response of Amazon Textract's `DetectDocumentText`, `AnalyzeDocument` or `AnalyzeExpense`, or the list of a
 * job's responses.
 *
 * @example
 * const source = fromTextract(await textract.send(new DetectDocumentTextCommand({ Document })));
 */
export function fromTextract(output: unknown): PositionedText {
  const responses = toList(output).map((each) => parseOutput(MAKER, response, each));
  if (responses.at(-1)?.NextToken) {
    throw unreadable(MAKER, "It has a NextToken. Give all the job's responses, as a list.");
  }
  const all = responses.flatMap(
    ({ Blocks, ExpenseDocuments }) => Blocks ?? ExpenseDocuments?.flatMap((each) => each.Blocks ?? []) ?? [],
  );
  return positioned(MAKER, all.flatMap(lineOf));
}
