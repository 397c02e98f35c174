import type { JSX } from "preact";
import type { FieldDrift } from "../../../analysis/drift.ts";
import type { Drift, Stats } from "../../../server/statistics/routes.ts";
import { type ContractView, useApi, withQuery } from "../kit/api.ts";
import { type Options, Select } from "../kit/fields.tsx";
import { Await, Badge, Card, Empty, Scrolling } from "../kit/parts.tsx";
import { goTo, usePlace } from "../kit/place.ts";
import { count, percent, seriesName } from "../kit/words.ts";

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
      <Scrolling label={`Values of ${field}`} class="histogram">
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
      </Scrolling>
      <footer class="legend">
        <span>
          <i class="baseline" /> Baseline, {count(baseline.count)}
        </span>
        <span>
          <i class="current" /> Current, {count(current.count)}
        </span>
        {current.median !== undefined && (
          <span>
            Median {baseline.median ?? "–"} → {current.median}
          </span>
        )}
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

/** A series as the address has it. An empty text stands for none. */
const keyOf = ({ model, promptVersion }: Stats["series"][number]): string => `${model}\n${promptVersion}`;

function seriesIn(key: string): { model?: string; promptVersion?: string } {
  const [model, promptVersion] = key ? key.split("\n") : [];
  return { model, promptVersion };
}

function nameOf(key: string): string {
  const { model = "", promptVersion = "" } = seriesIn(key);
  return seriesName({ model, promptVersion });
}

export function DriftScreen({ base, window }: ContractView): JSX.Element {
  const { data: stats } = useApi<Stats>(`${base}/stats?window=${window}`);
  // The gate lists them in the order in which they began.
  const keys = [...new Set(stats?.series.map(keyOf))];
  const [earlier = "", newest = ""] = keys.length > 1 ? keys.slice(-2) : [];
  const { baseline = earlier, current = newest } = usePlace();
  const before = seriesIn(baseline);
  const path = withQuery(`${base}/drift`, {
    window,
    ...seriesIn(current),
    baselineModel: before.model,
    baselinePromptVersion: before.promptVersion,
  });
  // A choice stands even after its traffic has left the window.
  const offered = [...new Set([...keys, baseline, current])].filter(Boolean);
  const options = (none: string): Options => [["", none], ...offered.map((key): Options[number] => [key, nameOf(key)])];
  return (
    <div class="stack">
      <div class="toolbar">
        <Select
          label="Baseline"
          value={baseline}
          options={options("The week before")}
          onChange={(key) => goTo({ baseline: key, current })}
        />
        <Select
          label="Current"
          value={current}
          options={options("All traffic")}
          onChange={(key) => goTo({ baseline, current: key })}
        />
      </div>
      <Await loaded={useApi<Drift>(path)}>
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
