import * as z from "zod";
import type { PositionedText } from "../engine/request/positioned-text.ts";
import { getKey } from "../values/json.ts";
import { cornersOf, type PlacedText, parseOutput, positioned, unreadable } from "./placed-text.ts";

const MAKER = "Docling";

const box = z.object({
  l: z.number(),
  t: z.number(),
  r: z.number(),
  b: z.number(),
  coord_origin: z.string().nullish(),
});
const places = z.array(z.object({ page_no: z.int(), bbox: box, charspan: z.tuple([z.int(), z.int()]) })).default([]);
const cell = z.object({
  text: z.string(),
  bbox: box.nullish(),
  start_row_offset_idx: z.int(),
  start_col_offset_idx: z.int(),
});
const table = z.object({
  prov: places,
  data: z.object({ table_cells: z.array(cell), num_rows: z.int(), num_cols: z.int() }),
});
const document = z.object({
  texts: z.array(z.object({ text: z.string(), prov: places })).default([]),
  tables: z.array(table).default([]),
  pages: z.record(
    z.string(),
    z.object({ size: z.object({ width: z.number().positive(), height: z.number().positive() }) }),
  ),
});

type Box = z.infer<typeof box>;

/** A cell with no box of its own gets its share of the table's. */
function boxOfCell(
  each: z.infer<typeof cell>,
  { l, t, r, b, coord_origin }: Box,
  { data }: z.infer<typeof table>,
): Box {
  const width = (r - l) / data.num_cols;
  const height = (b - t) / data.num_rows;
  const left = l + width * each.start_col_offset_idx;
  const top = t + height * each.start_row_offset_idx;
  return each.bbox ?? { l: left, t: top, r: left + width / 2, b: top + height, coord_origin };
}

/**
 * Takes a `DoclingDocument`, as `docling --to json` writes it, or docling-serve's response.
 *
 * @example
 * const source = fromDocling(JSON.parse(await readFile("invoice.json", "utf8")));
 */
export function fromDocling(output: unknown): PositionedText {
  const content = getKey(getKey(output, "document"), "json_content") ?? output;
  const { texts, tables, pages } = parseOutput(MAKER, document, content);
  if (Object.keys(pages).length === 0) {
    throw unreadable(MAKER, "It has no pages. Export it as Markdown, and send that.");
  }

  function placed(text: string, page: number, { l, t, r, b, coord_origin }: Box): PlacedText {
    const size = pages[page]?.size;
    if (!size) throw unreadable(MAKER, `It gives no size for page ${page}.`);
    const down = (y: number): number => (coord_origin === "BOTTOMLEFT" ? 1 - y / size.height : y / size.height);
    return { text, page, corners: cornersOf(l / size.width, down(t), r / size.width, down(b)) };
  }

  const paragraphs = texts.flatMap(({ text, prov }) =>
    prov.map(({ page_no, bbox, charspan }) =>
      placed(prov.length > 1 ? [...text].slice(...charspan).join("") : text, page_no, bbox),
    ),
  );
  const cells = tables.flatMap((each) => {
    const [place] = each.prov;
    if (!place) return [];
    return each.data.table_cells.map((one) => placed(one.text, place.page_no, boxOfCell(one, place.bbox, each)));
  });
  return positioned(MAKER, [...paragraphs, ...cells]);
}
