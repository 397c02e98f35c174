import * as z from "zod";
import { DECISIONS } from "../../engine/verdict/verdict.ts";
import { Problem } from "../../values/problem.ts";
import { endOf, MINUTE, parseTime } from "../../values/time.ts";
import type { Call } from "../http/route.ts";
import { patiently } from "../http/route.ts";
import { bodyOf } from "./bodies.ts";
import { type Entry, type Place, tagsFor, traceKey } from "./entry.ts";
import { placeOf } from "./pages.ts";
import { presentEntry, type RecordEntry } from "./present.ts";
import { searchRecord } from "./search.ts";

const CURSOR = /^(\d{1,16})\.([\w-]{0,60})$/;
/** Bodies in the bucket may be megabytes each, so a page ends early once it is this long. */
const MAX_PAGE_LENGTH = 8_000_000;

const time = z
  .string()
  .refine(parseTime, "Expected a date, or a time with its offset. In an address, write + as %2B.")
  .optional();
const label = z.string().min(1).max(200).optional();

export const filterSchema = z.strictObject({
  contract: label.describe("A name without its version"),
  decision: z.string().toUpperCase().pipe(z.enum(DECISIONS)).optional(),
  rule: label.describe("A rule that has a finding"),
  model: z.string().max(200).optional().describe("Empty for those that name none"),
  promptVersion: z.string().max(200).optional(),
  traceId: label,
  claimed: z
    .stringbool()
    .refine(Boolean, "Leave it out to list all.")
    .optional()
    .describe("Only the accepted operations"),
  from: time,
  to: time.describe("A date counts to its end"),
  after: z.string().regex(CURSOR, "Expected the `next` of an earlier page.").optional(),
});

export type RecordFilter = z.output<typeof filterSchema>;

/**
 * A page of the record, newest first. Only a page without `next` is the last: one with it may even be empty.
 * @example const { verdicts, next } = await client.listVerdicts({ contract: "refund", decision: "BLOCK" });
 */
export interface RecordPage {
  verdicts: RecordEntry[];
  next?: string | undefined;
}

function startOf({ to, after }: RecordFilter): Place {
  const [, at, id = ""] = CURSOR.exec(after ?? "") ?? [];
  if (at !== undefined) return { at: Number(at), id };
  const end = to === undefined ? undefined : parseTime(to);
  return { at: end ? endOf(end) + 1 : Date.now() + MINUTE, id: "" };
}

export function checkFilter({ caller }: Call, { contract, traceId }: RecordFilter): void {
  if (contract?.includes("@")) throw new Problem("INVALID_REQUEST", "Give `contract` without its version.");
  if (caller.role === "caller" && traceId === undefined)
    throw new Problem("FORBIDDEN", "A caller key may only list by `traceId`.");
}

export async function listRecord(call: Call, filter: RecordFilter, limit: number): Promise<RecordPage> {
  const trace = filter.traceId === undefined ? [] : [traceKey(call.access.tenant, filter.traceId)];
  const from = parseTime(filter.from ?? "")?.epochMs ?? 0;
  const found = await searchRecord(patiently(call), {
    marks: [...trace, ...tagsFor(filter)],
    from,
    before: startOf(filter),
    limit,
  });

  const verdicts: RecordEntry[] = [];
  let { next } = found;
  let length = 0;
  for (const entry of found.entries) {
    if (length > MAX_PAGE_LENGTH) {
      next = placeOf(found.entries[verdicts.length - 1] as Entry);
      break;
    }
    const body = await bodyOf(call.access, entry);
    length += body.length;
    verdicts.push(await presentEntry(call, entry, body));
  }
  return { verdicts, next: next && `${next.at}.${next.id}` };
}

/** Every page from the filter's start. */
export async function* eachPage(call: Call, filter: RecordFilter, limit: number): AsyncGenerator<RecordEntry[]> {
  let after = filter.after;
  do {
    const page = await listRecord(call, { ...filter, after }, limit);
    yield page.verdicts;
    after = page.next;
  } while (after !== undefined);
}
