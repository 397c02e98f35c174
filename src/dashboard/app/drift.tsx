import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { FieldDrift } from "../../analysis/drift.ts";
import type { Drift, Stats } from "../../server/statistics/routes.ts";
import { useApi, type View } from "./api.ts";
import { Await, Badge, Card, count, Empty, percent, Select, seriesName } from "./parts.tsx";

const ALERTS: Record<FieldDrift["alerts"][number], string> = {
  CONSTANT: "always the same value",
  COLLAPSE: "collapsed into one category",
  NULL_RATE: "null rate moved",
  SHIFT: "distribution shifted",
  NEAR_TOLERANCE: "just inside its tolerance",
};

function Field({
  drift: { field, status, alerts, bins, baseline, current, psi, ks },
}: {
  drift: FieldDrift;
}): JSX.Element {
  const highest = Math.max(0.01, ...baseline.shares, ...current.shares);
  return (
    <Card
      title={<code>{field}</code>}
      aside={
        alerts.length > 0 ? (
          alerts.map((alert) => (
            <Badge key={alert} tone="block">
              {ALERTS[alert]}
            </Badge>
          ))
        ) : (
          <Badge tone={status === "steady" ? "pass" : ""}>{status}</Badge>
        )
      }
    >
      <div class="histogram">
        {bins.map((bin, index) => (
          <div
            key={bin}
            class="bin"
            title={`${bin}\nbaseline ${percent(baseline.shares[index] ?? 0)}\ncurrent ${percent(current.shares[index] ?? 0)}`}
          >
            <div>
              <i class="baseline" style={{ height: `${(100 * (baseline.shares[index] ?? 0)) / highest}%` }} />
              <i class="current" style={{ height: `${(100 * (current.shares[index] ?? 0)) / highest}%` }} />
            </div>
            <small>{bin}</small>
          </div>
        ))}
      </div>
      <footer class="legend">
        <span>
          <i class="baseline" /> Baseline, {count(baseline.count)}
        </span>
        <span>
          <i class="current" /> Current, {count(current.count)}
        </span>
        {psi !== undefined && <span>PSI {psi.toFixed(2)}</span>}
        {ks !== undefined && <span>KS {ks.toFixed(2)}</span>}
        {baseline.nullRate + current.nullRate > 0 && (
          <span>
            Null {percent(baseline.nullRate)} → {percent(current.nullRate)}
          </span>
        )}
      </footer>
    </Card>
  );
}

export function DriftView({ base, window }: View): JSX.Element {
  const { data: stats } = useApi<Stats>(`${base}/stats?window=${window}`);
  const [chosen, choose] = useState<{ baseline?: string; current?: string }>({});
  const series = new Map(stats?.series.map((each) => [seriesName(each), each]));
  const names = [...series.keys()].sort();
  const [defaultBaseline = "", defaultCurrent = ""] = names.length > 1 ? names.slice(-2) : [];
  const baseline = chosen.baseline ?? defaultBaseline;
  const current = chosen.current ?? defaultCurrent;
  const before = series.get(baseline);
  const after = series.get(current);
  const query = new URLSearchParams({
    window,
    ...(after && { model: after.model, promptVersion: after.promptVersion }),
    ...(before && { baselineModel: before.model, baselinePromptVersion: before.promptVersion }),
  });
  const options = (first: string): [string, string][] => [
    ["", first],
    ...names.map((name): [string, string] => [name, name]),
  ];
  return (
    <div class="stack">
      <div class="toolbar">
        <Select
          label="Baseline"
          value={baseline}
          options={options("The week before")}
          onChange={(value) => choose({ current, baseline: value })}
        />
        <Select
          label="Current"
          value={current}
          options={options("All traffic")}
          onChange={(value) => choose({ baseline, current: value })}
        />
      </div>
      <Await loaded={useApi<Drift>(`${base}/drift?${query}`)}>
        {({ fields }) =>
          fields.length === 0 ? (
            <Empty>
              No watched values in this window. A contract lists its fields under <code>watch</code>.
            </Empty>
          ) : (
            <div class="grid">
              {fields
                .toSorted((a, b) => b.alerts.length - a.alerts.length)
                .map((drift) => (
                  <Field key={drift.field} drift={drift} />
                ))}
            </div>
          )
        }
      </Await>
    </div>
  );
}
