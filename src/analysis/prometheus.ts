import { upsert } from "../values/collections.ts";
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

/** The Prometheus text format, version 0.0.4. */
export function toPrometheus(all: SeriesCounts[]): string {
  const families = new Map<string, string[]>();
  const family = (name: string, type: string, help: string): string[] =>
    upsert(families, name, () => [`# HELP ${name} ${help}`, `# TYPE ${name} ${type}`]);

  for (const { contract, series, counts } of all) {
    const { promptVersion, ...rest } = series;
    const labels = (extra: [string, unknown][]): string =>
      `{${[...Object.entries({ contract, ...rest, prompt_version: promptVersion }), ...extra].map(([name, value]) => `${name}=${quote(value)}`).join(",")}}`;
    for (const [key, count] of Object.entries(counts)) {
      const [type = "", ...parts] = key.split("|");
      const counter = COUNTERS[type];
      if (counter)
        family(counter.name, "counter", counter.help).push(
          `${counter.name}${labels(counter.labels.map((name, index) => [name, parts[index]]))} ${count}`,
        );
    }
    for (const timed of ["request", "lookup"].filter((each) => `ms|${each}|sum` in counts)) {
      const name = `assay_${timed}_duration_seconds`;
      const lines = family(name, "histogram", `Time that a ${timed} spent waiting on I/O.`);
      let running = 0;
      for (const bound of [...DURATION_BUCKETS_MS, "+Inf"]) {
        running += counts[`ms|${timed}|${bound}`] ?? 0;
        lines.push(`${name}_bucket${labels([["le", typeof bound === "number" ? bound / 1000 : bound]])} ${running}`);
      }
      lines.push(
        `${name}_sum${labels([])} ${(counts[`ms|${timed}|sum`] ?? 0) / 1000}`,
        `${name}_count${labels([])} ${running}`,
      );
    }
  }
  return [...families.values()]
    .flat()
    .map((line) => `${line}\n`)
    .join("");
}
