import * as z from "zod";
import { judgeLine, type ReplayLine } from "../../analysis/replay.ts";
import { stoppingRules } from "../../analysis/scoreboard.ts";
import type { Served } from "../../contract/toolset.ts";
import type { Controls } from "../../engine/checks/controls.ts";
import { checkRequest } from "../../engine/request/request.ts";
import { DECISIONS, type Verdict } from "../../engine/verdict/verdict.ts";
import { attempt, Problem } from "../../values/problem.ts";
import type { Call } from "../http/route.ts";
import { catchUp } from "../record/catch-up.ts";
import { eachPage } from "../record/list.ts";
import type { RecordEntry } from "../record/present.ts";

export const previewSchema = z
  .object({
    read: z.int().describe("How many of the latest entries were read"),
    judged: z.int().describe("Those of them whose requests are kept, and could be judged again"),
    since: z.string().optional().describe("The time of the oldest that was read"),
    flipped: z.int(),
    flips: z
      .array(
        z.object({
          id: z.string(),
          at: z.string(),
          before: z.enum(DECISIONS),
          after: z.enum(DECISIONS),
          rules: z.array(z.string()),
        }),
      )
      .describe("The latest 100"),
  })
  .meta({ id: "Preview" });

export type Preview = z.infer<typeof previewSchema>;

const MAX_FLIPS_SHOWN = 100;
const PAGE = 200;

function rejudged(
  served: Served,
  { request, references, now }: RecordEntry,
  controls: Controls,
  tenant: string,
): Verdict | Problem {
  return attempt(() => {
    const line: ReplayLine = { request: checkRequest(request), references, now };
    return judgeLine(served, line, { controls, tenant }).verdict;
  });
}

/** Judges the latest kept requests under today's settings, with the change and without. Claims play no part. */
export async function previewChange(
  call: Call,
  served: Served,
  sides: [before: Controls, after: Controls],
  limit: number,
): Promise<Preview> {
  const preview: Preview = { read: 0, judged: 0, flipped: 0, flips: [] };
  await catchUp(call);
  for await (const page of eachPage(call, { contract: served.name }, Math.min(PAGE, limit))) {
    for (const entry of page.slice(0, limit - preview.read)) {
      preview.read++;
      preview.since = entry.at;
      if (!entry.request) continue;
      const [before, after] = sides.map((controls) => rejudged(served, entry, controls, call.access.tenant));
      if (!before || !after || before instanceof Problem || after instanceof Problem) continue;
      preview.judged++;
      if (before.decision === after.decision) continue;
      preview.flipped++;
      const rules = [...new Set([...stoppingRules(before), ...stoppingRules(after)])];
      const flip = { id: entry.id, at: entry.at, before: before.decision, after: after.decision, rules };
      if (preview.flips.length < MAX_FLIPS_SHOWN) preview.flips.push(flip);
    }
    if (preview.read >= limit) break;
  }
  return preview;
}
