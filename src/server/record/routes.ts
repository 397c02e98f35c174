import * as z from "zod";
import { EXPORT_FORMATS, type ExportFormat, exportLine, exportOpening } from "../../analysis/record-export.ts";
import { Problem } from "../../values/problem.ts";
import { type Call, EVERYONE, param, type Route, route } from "../http/route.ts";
import { catchUp } from "./catch-up.ts";
import { checkFilter, eachPage, filterSchema, listRecord, type RecordFilter } from "./list.ts";
import { entrySchema, presentEntry, type RecordEntry } from "./present.ts";
import { findEntry } from "./search.ts";

const MAX_PAGE = 500;
const MEDIA_TYPES = { jsonl: "application/jsonl", csv: "text/csv; charset=utf-8" };

async function getVerdict(call: Call): Promise<RecordEntry> {
  const id = param(call, "id").toLowerCase();
  const filed = await findEntry(call.access, id);
  // A turn's calls may still wait beside their claims.
  if (!filed || filed.head.isTurn) await catchUp(call);
  const entry = filed ?? (await findEntry(call.access, id));
  if (entry) return presentEntry(call, entry);
  throw new Problem(
    "NOT_FOUND",
    "There is no verdict with this id. One that took no claim and opened no review needs a few seconds to get here.",
  );
}

/** A page is read only when the last has been sent. A failure on the way breaks the stream off, so that it cannot pass for whole. */
async function exportRecord(call: Call, filter: RecordFilter, format: ExportFormat): Promise<Response> {
  const pages = eachPage(call, filter, MAX_PAGE);
  const textOf = (entries: RecordEntry[]): string => entries.map((entry) => exportLine(format, entry)).join("");
  const first = await pages.next();
  const stream = new ReadableStream<string>({
    start: (controller) => controller.enqueue(exportOpening(format) + textOf(first.value ?? [])),
    async pull(controller) {
      const { done, value } = await pages.next();
      if (done) controller.close();
      else controller.enqueue(textOf(value));
    },
  });
  const headers = {
    "content-type": MEDIA_TYPES[format],
    "content-disposition": `attachment; filename="verdicts.${format}"`,
  };
  return new Response(stream.pipeThrough(new TextEncoderStream()), { headers });
}

export const recordRoutes: Route[] = [
  route(
    {
      id: "listVerdicts",
      method: "GET",
      path: "/v1/verdicts",
      summary: "List the record, newest first",
      roles: EVERYONE,
      query: filterSchema.extend({ limit: z.coerce.number().int().min(1).max(MAX_PAGE).default(50) }),
      response: z.object({
        verdicts: z.array(entrySchema),
        next: z
          .string()
          .optional()
          .describe("Pass it as `after` for the next page. Only a page without it is the last"),
      }),
    },
    async (call) => {
      checkFilter(call, call.query);
      if (call.query.after === undefined) await catchUp(call);
      return listRecord(call, call.query, call.query.limit);
    },
  ),
  route(
    {
      id: "exportVerdicts",
      method: "GET",
      path: "/v1/verdicts/export",
      summary: "Export the record as JSON Lines or CSV",
      roles: ["reviewer"],
      query: filterSchema.extend({ format: z.enum(EXPORT_FORMATS).default("jsonl") }),
      response: "*/*",
    },
    async (call) => {
      checkFilter(call, call.query);
      await catchUp(call);
      return exportRecord(call, call.query, call.query.format);
    },
  ),
  route(
    {
      id: "getVerdict",
      method: "GET",
      path: "/v1/verdicts/{id}",
      summary: "Look a verdict up",
      roles: EVERYONE,
      response: entrySchema,
    },
    getVerdict,
  ),
];
