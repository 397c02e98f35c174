import type { JSX } from "preact";
import { failureRate } from "../../analysis/failure-rate.ts";
import type { RuleStats } from "../../analysis/summary.ts";
import type { Decision } from "../../engine/verdict/verdict.ts";
import type { Stats } from "../../server/statistics/routes.ts";
import { total } from "../../values/collections.ts";
import { useApi, type View } from "./api.ts";
import { Await, Badge, Card, count, Empty, percent, seriesName, Table, when } from "./parts.tsx";

const DECISIONS: Decision[] = ["PASS", "REPAIR", "ESCALATE", "BLOCK"];
const MAX_SERIES = 4;
const MAX_COLUMNS = 400;

function Timeline({ stats: { from, to, stepSeconds, timeline } }: { stats: Stats }): JSX.Element {
  const stepMs = stepSeconds * 1000;
  const firstMs = Math.floor(Date.parse(from) / stepMs) * stepMs;
  const columns = Math.min(MAX_COLUMNS, Math.ceil((Date.parse(to) - firstMs) / stepMs));
  const starts = Array.from({ length: columns }, (_, index) => firstMs + index * stepMs);
  const byStart = new Map(timeline.map(({ start, decisions }) => [Date.parse(start), decisions]));
  const countAt = (start: number, decision: Decision): number => byStart.get(start)?.[decision] ?? 0;
  const highest = Math.max(1, ...timeline.map(({ decisions }) => total(Object.values(decisions))));
  return (
    <figure class="timeline" aria-label="Decisions over time">
      <span class="peak">{count(highest)}</span>
      <div class="columns">
        {starts.map((start) => (
          <div
            key={start}
            class="column"
            title={[when(start), ...DECISIONS.map((each) => `${each} ${countAt(start, each)}`)].join("\n")}
          >
            {DECISIONS.map((each) => (
              <i
                key={each}
                class={each.toLowerCase()}
                style={{ height: `${(100 * countAt(start, each)) / highest}%` }}
              />
            ))}
          </div>
        ))}
      </div>
      <figcaption>
        <span>{when(from)}</span>
        <span>{when(to)}</span>
      </figcaption>
    </figure>
  );
}

function Rate({ rules }: { rules: RuleStats[] }): JSX.Element {
  const rate = failureRate(rules);
  return (
    <td class={rate > 0 ? "rate" : "rate quiet"}>
      <span>{percent(rate)}</span>
      <span class="track">
        <i style={{ width: `${100 * Math.sqrt(rate)}%` }} />
      </span>
    </td>
  );
}

function Rules({ stats }: { stats: Stats }): JSX.Element {
  const volume = (group: Stats["series"]): number => total(group.map((series) => series.total));
  const columns = [...Map.groupBy(stats.series, seriesName)]
    .sort(([, a], [, b]) => volume(b) - volume(a))
    .slice(0, MAX_SERIES)
    .sort(([a], [b]) => a.localeCompare(b));
  return (
    <Table head={["Rule", "Failures", "All traffic", ...columns.map(([name]) => name)]}>
      {stats.rules.map((rule) => (
        <tr key={`${rule.rule} ${rule.shadow}`}>
          <td title={Object.keys(rule.codes).join(", ")}>
            <code>{rule.rule}</code> {rule.shadow && <Badge tone="shadow">shadow</Badge>}{" "}
            {rule.builtIn && <Badge>built in</Badge>} {rule.severity === "warn" && <Badge>warns</Badge>}
          </td>
          <td>{count(rule.fail + rule.error)}</td>
          <Rate rules={[rule]} />
          {columns.map(([name, group]) => (
            <Rate
              key={name}
              rules={group
                .flatMap(({ rules }) => rules)
                .filter((each) => each.rule === rule.rule && each.shadow === rule.shadow)}
            />
          ))}
        </tr>
      ))}
    </Table>
  );
}

export function OverviewView({ base, window, contract }: View): JSX.Element {
  return (
    <Await loaded={useApi<Stats>(`${base}/stats?window=${window}`)}>
      {(stats) => (
        <>
          {contract.warnings.map((warning) => (
            <p key={warning} class="alert">
              {warning}
            </p>
          ))}
          <div class="tiles">
            {DECISIONS.map((decision) => (
              <div key={decision} class={`tile ${decision.toLowerCase()}`}>
                <span>{decision}</span>
                <strong>{count(stats.decisions[decision])}</strong>
                <small>
                  {percent(stats.decisions[decision] / (stats.total || 1))} of {count(stats.total)}
                </small>
              </div>
            ))}
          </div>
          <Card
            title="Decisions over time"
            aside={
              stats.series.some(({ synthetic }) => synthetic) && <Badge tone="shadow">includes synthetic traffic</Badge>
            }
          >
            {stats.total > 0 ? (
              <Timeline stats={stats} />
            ) : (
              <Empty>No verdicts in this window. They show here within seconds.</Empty>
            )}
          </Card>
          {stats.rules.length > 0 && (
            <Card title="Rules by failure rate" aside="Split by model and prompt version">
              <Rules stats={stats} />
            </Card>
          )}
        </>
      )}
    </Await>
  );
}
