import * as z from "zod";
import { ExactNumber } from "../../values/json.ts";

const toFloat = (value: unknown): unknown => (value instanceof ExactNumber ? Number(String(value)) : value);

const SHARE = "Expected a share, from 0 to 1. Divide pixels or points by the page's size, and per cent by 100";

/** A scanner writes more digits than a float holds, and here they do not matter. */
const share = (min: number, max: number): z.ZodType<number, number> =>
  z.preprocess(toFloat, z.number().min(min, SHARE).max(max, SHARE)) as z.ZodType<number, number>;

/** A box may reach a little past its page. One in pixels or points reaches far past it. */
const edge = share(-0.5, 1.5);

const spanSchema = z.strictObject({
  text: z.string(),
  box: z
    .tuple([edge, edge, edge, edge])
    .refine(([x0, y0, x1, y1]) => x0 <= x1 && y0 <= y1, "Expected [left, top, right, bottom]")
    .describe("Left, top, right and bottom, from 0 to 1"),
  page: z.int().min(1, "Pages count from 1"),
  confidence: share(0, 1).nullish(),
});

export const positionedTextSchema = z.strictObject({ spans: z.array(spanSchema) }).meta({ id: "PositionedText" });

/**
 * A word or a line, and where it stands on its page.
 * @example const span: SourceSpan = { text: "Total", box: [0.1, 0.8, 0.2, 0.82], page: 1 };
 */
export type SourceSpan = z.infer<typeof spanSchema>;
/**
 * A source whose words have their places on the page.
 * @example const source: PositionedText = { spans: [{ text: "Total", box: [0.1, 0.8, 0.2, 0.82], page: 1 }] };
 */
export type PositionedText = z.infer<typeof positionedTextSchema>;
