import type { JSX } from "preact";
import { failureRate } from "../../../analysis/failure-rate.ts";
import type { RuleStats } from "../../../analysis/summary.ts";
import type { Stats } from "../../../server/statistics/routes.ts";
import { type ContractView, useApi } from "../kit/api.ts";
import { Await, Badge, Card, Empty, Table } from "../kit/parts.tsx";
import { linkToScreen, type Place } from "../kit/place.ts";
import { count, percent, seriesName } from "../kit/words.ts";
import { DECISIONS, type LinkBehind, Timeline } from "./timeline.tsx";

function Rate({ rules, href }: { rules: RuleStats[]; href: string | undefined }): JSX.Element {
  const hasRun = rules.some(({ pass, fail, error, exempt, repaired }) => pass + fail + error + exempt + repaired > 0);
  if (!hasRun)
    return (
      <td class="quiet" title="It has not run">
        –
      </td>
    );
  const rate = failureRate(rules);
  return (
    <td class={rate > 0 ? "rate" : "rate quiet"}>
      <a href={rate > 0 ? href : undefined}>{percent(rate)}</a>
      <span class="track">
        <i style={{ width: `${100 * Math.sqrt(rate)}%` }} />
      </span>
    </td>
  );
}

function Rules({ stats, behind }: { stats: Stats; behind: LinkBehind }): JSX.Element {
  const columns = [...Map.groupBy(stats.series, seriesName)];
  function row({ rule, shadow, builtIn, severity, codes, ...own }: RuleStats): JSX.Element {
    const isSame = (other: RuleStats): boolean => other.rule === rule && other.shadow === shadow;
    return (
      <tr key={`${rule} ${shadow}`}>
        <td title={Object.keys(codes).join(", ")}>
          <code>{rule}</code> {shadow && <Badge tone="shadow">shadow</Badge>} {builtIn && <Badge>built in</Badge>}{" "}
          {severity === "warn" && <Badge>warns</Badge>}
        </td>
        <td>
          <a href={own.fail + own.error > 0 ? behind({ rule }) : undefined}>{count(own.fail + own.error)}</a>
        </td>
        <Rate rules={stats.rules.filter(isSame)} href={behind({ rule })} />
        {columns.map(([name, group]) => (
          <Rate
            key={name}
            rules={group.flatMap(({ rules }) => rules).filter(isSame)}
            href={behind({ rule, model: group[0]?.model, promptVersion: group[0]?.promptVersion })}
          />
        ))}
      </tr>
    );
  }
  return (
    <Table label="Rules" head={["Rule", "Failures", "All traffic", ...columns.map(([name]) => name)]}>
      {stats.rules.map(row)}
    </Table>
  );
}

function Figures({ stats, contract, role }: ContractView & { stats: Stats }): JSX.Element {
  // A caller's key may not list the record.
  const behind = (filter: Place): string | undefined =>
    role === "caller"
      ? undefined
      : linkToScreen("Verdicts", { of: contract.name, from: stats.from, to: stats.to, ...filter });
  const isSynthetic = stats.series.some(({ synthetic }) => synthetic);
  return (
    <>
      <div class="tiles">
        {DECISIONS.map((decision) => (
          <a key={decision} class={`tile ${decision.toLowerCase()}`} href={behind({ decision })}>
            <span>{decision}</span>
            <strong>{count(stats.decisions[decision])}</strong>
            <small>
              {percent(stats.decisions[decision] / (stats.total || 1))} of {count(stats.total)}
            </small>
          </a>
        ))}
      </div>
      <Card title="Decisions over time" aside={isSynthetic && <Badge tone="shadow">includes synthetic traffic</Badge>}>
        {stats.total > 0 ? (
          <Timeline stats={stats} behind={behind} />
        ) : (
          <Empty>No verdicts in this window. They show here within seconds.</Empty>
        )}
      </Card>
      {stats.rules.length > 0 && (
        <Card title="Rules by failure rate" aside="By model and prompt version, the newest last">
          <Rules stats={stats} behind={behind} />
        </Card>
      )}
    </>
  );
}

export function OverviewScreen(view: ContractView): JSX.Element {
  return (
    <>
      {view.contract.warnings.map((warning) => (
        <p key={warning} class="alert">
          {warning}
        </p>
      ))}
      <Await loaded={useApi<Stats>(`${view.base}/stats?window=${view.window}`)}>
        {(stats) => <Figures {...view} stats={stats} />}
      </Await>
    </>
  );
}
