import * as z from "zod";
import { addCounts, type Counts } from "../../analysis/distribution.ts";
import { driftBetween, fieldDriftSchema } from "../../analysis/drift.ts";
import { sampleSchema, seriesSchema } from "../../analysis/event.ts";
import { toPrometheus } from "../../analysis/prometheus.ts";
import { decisionsIn, decisionsSchema, summarise, summarySchema } from "../../analysis/summary.ts";
import { Problem } from "../../values/problem.ts";
import { DAY, type Duration, durationMs, floorTo, isoTime, MINUTE, parseTime } from "../../values/time.ts";
import { type Call, EVERYONE, param, patiently, type Route, route, servedOf } from "../http/route.ts";
import { callStatistics, type Selection } from "./statistics.ts";

const time = z.string().refine(parseTime, "Expected a date, or a time with its offset.").optional();
const label = z.string().optional();

const selectionSchema = z.strictObject({
  window: z
    .string()
    .regex(/^[1-9]\d{0,4}[mhd]$/, 'Expected a length such as "15m", "24h" or "90d".')
    .default("24h"),
  from: time,
  to: time,
  model: label,
  promptVersion: label,
  synthetic: z.stringbool().optional(),
});

const driftQuerySchema = selectionSchema.extend({
  baselineFrom: time,
  baselineTo: time,
  baselineModel: label,
  baselinePromptVersion: label,
});

const statsSchema = summarySchema
  .extend({
    from: z.string(),
    to: z.string(),
    stepSeconds: z.int(),
    timeline: z.array(z.object({ start: z.string(), decisions: decisionsSchema })),
    series: z
      .array(seriesSchema.extend(summarySchema.shape))
      .describe("The same figures for each version, model and prompt version, in the order in which they began"),
  })
  .meta({ id: "Stats" });
const driftSchema = z.object({ fields: z.array(fieldDriftSchema) });
const samplesSchema = z.object({ samples: z.array(sampleSchema.omit({ subject: true }).extend(seriesSchema.shape)) });

export type Stats = z.infer<typeof statsSchema>;
export type Drift = z.infer<typeof driftSchema>;
export type Samples = z.infer<typeof samplesSchema>;

const epochOf = (text: string | undefined): number | undefined =>
  text === undefined ? undefined : parseTime(text)?.epochMs;

function selectionOf(call: Call, { window, from, to, ...filter }: z.output<typeof selectionSchema>): Selection {
  const end = epochOf(to) ?? floorTo(Date.now(), MINUTE) + MINUTE;
  const start = epochOf(from) ?? end - durationMs(window as Duration);
  if (start >= end) throw new Problem("INVALID_REQUEST", "`from` must be before `to`.");
  return {
    ...filter,
    from: start,
    to: end,
    version: param(call, "name").includes("@") ? servedOf(call).version : undefined,
  };
}

export const insightRoutes: Route[] = [
  route(
    {
      id: "getStats",
      method: "GET",
      path: "/v1/contracts/{name}/stats",
      summary: "Decisions and rule results",
      roles: EVERYONE,
      query: selectionSchema,
      response: statsSchema,
    },
    async (call) => {
      const selection = selectionOf(call, call.query);
      const { from, to, step, series, timeline } = await callStatistics(
        patiently(call),
        servedOf(call).name,
        (statistics) => statistics.report(selection),
      );
      return {
        ...summarise(series.reduce<Counts>((all, { counts }) => addCounts(all, counts), {})),
        from: isoTime(from),
        to: isoTime(to),
        stepSeconds: step / 1000,
        timeline: timeline.map(({ start, counts }) => ({ start: isoTime(start), decisions: decisionsIn(counts) })),
        series: series.map((each) => ({ ...each.series, ...summarise(each.counts) })),
      };
    },
  ),
  route(
    {
      id: "getDrift",
      method: "GET",
      path: "/v1/contracts/{name}/drift",
      summary: "Watched fields against a baseline",
      roles: EVERYONE,
      query: driftQuerySchema,
      response: driftSchema,
    },
    async (call) => {
      const { baselineFrom, baselineTo, baselineModel, baselinePromptVersion, ...query } = call.query;
      const current = selectionOf(call, query);
      // Against another model or prompt, the baseline runs up to the same end. Otherwise it is the week before.
      const isOtherSeries = baselineModel !== undefined || baselinePromptVersion !== undefined;
      const to = epochOf(baselineTo) ?? (isOtherSeries ? current.to : current.from);
      const from = epochOf(baselineFrom) ?? Math.min(to, current.from) - 7 * DAY;
      const baseline = {
        ...current,
        from,
        to,
        ...(isOtherSeries && { model: baselineModel, promptVersion: baselinePromptVersion }),
      };
      const [before = {}, after = {}] = await Promise.all(
        [baseline, current].map((side) =>
          callStatistics(patiently(call), servedOf(call).name, (statistics) => statistics.fields(side)),
        ),
      );
      return { fields: driftBetween(before, after) };
    },
  ),
  route(
    {
      id: "getSamples",
      method: "GET",
      path: "/v1/contracts/{name}/samples",
      summary: "Recent failures, redacted",
      roles: ["reviewer"],
      query: z.strictObject({ rule: label, window: selectionSchema.shape.window.unwrap().optional() }),
      response: samplesSchema,
    },
    async (call) => {
      const samples = await callStatistics(patiently(call), servedOf(call).name, (statistics) => statistics.samples());
      const { rule, window } = call.query;
      const since = window ? Date.now() - durationMs(window as Duration) : 0;
      const isWanted = (finding: { rule: string }): boolean => rule === undefined || finding.rule === rule;
      return { samples: samples.filter(({ at, findings }) => at >= since && findings.some(isWanted)) };
    },
  ),
  route(
    {
      id: "getMetrics",
      method: "GET",
      path: "/v1/metrics",
      summary: "Running totals in the Prometheus format",
      roles: EVERYONE,
      response: "text/plain",
    },
    async (call) => {
      const names = new Set(call.runtime.catalog.contracts.map(({ name }) => name));
      const reports = await Promise.all(
        [...names].map(async (contract) =>
          (await callStatistics(patiently(call), contract, (statistics) => statistics.report())).series.map((each) => ({
            contract,
            ...each,
          })),
        ),
      );
      return new Response(toPrometheus(reports.flat()), {
        headers: { "content-type": "text/plain; version=0.0.4; charset=utf-8" },
      });
    },
  ),
];
