import type { Counts } from "./distribution.ts";
import type { Series } from "./event.ts";
import { DURATION_BUCKETS_MS } from "./tally.ts";

export interface SeriesCounts {
  contract: string;
  series: Series;
  counts: Counts;
}

const COUNTERS: Record<string, { name: string; help: string; labels: string[] }> = {
  decision: { name: "assay_verdicts_total", help: "Verdicts by decision.", labels: ["decision"] },
  rule: {
    name: "assay_rule_results_total",
    help: "Rule results by outcome.",
    labels: ["rule", "severity", "mode", "outcome"],
  },
  code: {
    name: "assay_findings_total",
    help: "Verdicts with a finding, by rule and code.",
    labels: ["rule", "mode", "code"],
  },
  wouldStop: {
    name: "assay_shadow_stops_total",
    help: "Accepted outputs that a shadow rule would have stopped.",
    labels: ["rule"],
  },
};

const quote = (value: unknown): string => `"${String(value).replace(/[\\"]/g, "\\$&").replaceAll("\n", "\\n")}"`;

type Labels = Record<string, unknown>;

/** Lines of the metric that has this name. */
interface Metric {
  name: string;
  type: "counter" | "histogram";
  help: string;
  lines: string[];
}

function metricLine(name: string, labels: Labels, value: number): string {
  const pairs = Object.entries(labels).map(([label, text]) => `${label}=${quote(text)}`);
  return `${name}{${pairs.join(",")}} ${value}`;
}

function countersIn(counts: Counts, seriesLabels: Labels): Metric[] {
  return Object.entries(counts).flatMap(([key, count]): Metric[] => {
    const [type = "", ...parts] = key.split("|");
    const counter = COUNTERS[type];
    if (!counter) return [];
    const { name, help, labels } = counter;
    const ownLabels = Object.fromEntries(labels.map((label, index) => [label, parts[index]]));
    return [{ name, type: "counter", help, lines: [metricLine(name, { ...seriesLabels, ...ownLabels }, count)] }];
  });
}

function histogramOf(timed: string, counts: Counts, labels: Labels): Metric {
  const name = `assay_${timed}_duration_seconds`;
  const lines: string[] = [];
  let countSoFar = 0;
  for (const boundMs of [...DURATION_BUCKETS_MS, "+Inf"]) {
    countSoFar += counts[`ms|${timed}|${boundMs}`] ?? 0;
    const le = typeof boundMs === "number" ? boundMs / 1000 : boundMs;
    lines.push(metricLine(`${name}_bucket`, { ...labels, le }, countSoFar));
  }
  const sumMs = counts[`ms|${timed}|sum`] ?? 0;
  lines.push(metricLine(`${name}_sum`, labels, sumMs / 1000), metricLine(`${name}_count`, labels, countSoFar));
  return { name, type: "histogram", help: `Time that a ${timed} spent waiting on I/O.`, lines };
}

function metricsOf({ contract, series, counts }: SeriesCounts): Metric[] {
  const { promptVersion, ...rest } = series;
  const labels = { contract, ...rest, prompt_version: promptVersion };
  const timed = ["request", "lookup"].filter((each) => `ms|${each}|sum` in counts);
  return [...countersIn(counts, labels), ...timed.map((each) => histogramOf(each, counts, labels))];
}

/** The Prometheus text format, version 0.0.4, in which the lines of one metric stand together. */
export function toPrometheus(all: SeriesCounts[]): string {
  const linesByName = new Map<string, string[]>();
  for (const { name, type, help, lines } of all.flatMap(metricsOf)) {
    linesByName.getOrInsertComputed(name, () => [`# HELP ${name} ${help}`, `# TYPE ${name} ${type}`]).push(...lines);
  }
  return [...linesByName.values()]
    .flat()
    .map((line) => `${line}\n`)
    .join("");
}
