import type { JSX } from "preact";
import type { ContractInfo } from "../../../contract/describe.ts";
import type { OverrideInfo } from "../../../server/overrides/routes.ts";
import type { Stats } from "../../../server/statistics/routes.ts";
import { distinctBy } from "../../../values/collections.ts";
import { stringifyJson } from "../../../values/json.ts";
import { type ContractView, useApi } from "../kit/api.ts";
import { Await, Badge, Card, Empty, Table } from "../kit/parts.tsx";
import { goTo, usePlace } from "../kit/place.ts";
import { count, when } from "../kit/words.ts";
import { type Change, OverrideForm, TITLES } from "./override-form.tsx";

type RuleInfo = ContractInfo["rules"][number];

function Opener({ rule, action, id }: { rule: string; action: Change; id?: string }): JSX.Element {
  function open(): void {
    goTo({ rule, action, id });
    scrollTo(0, 0);
  }
  return (
    <button type="button" onClick={open}>
      {TITLES[action]}
    </button>
  );
}

function Audit({ overrides, isAdmin }: { overrides: OverrideInfo[]; isAdmin: boolean }): JSX.Element {
  if (overrides.length === 0) return <Empty>No rule has been changed.</Empty>;
  return (
    <Table label="Audit trail" head={["Rule", "Change", "Reason", "By", "Until", ""]}>
      {overrides.map(({ id, rule, action, match, limit, reason, by, at, expires, active, ended }) => (
        <tr key={id} class={active ? "" : "quiet"}>
          <td>
            <code>{rule}</code>
          </td>
          <td>
            {action} {match ? stringifyJson(match) : limit}
          </td>
          <td>{reason}</td>
          <td>
            {by}, {when(at)}
          </td>
          <td>{ended ? `Ended by ${ended.by}, ${when(ended.at)}. ${ended.reason ?? ""}` : when(expires)}</td>
          <td>{active && isAdmin && <Opener rule={rule} action="end" id={id} />}</td>
        </tr>
      ))}
    </Table>
  );
}

/** An active override comes before what the contract says. */
function isInShadow(rule: RuleInfo, overrides: OverrideInfo[]): boolean {
  const override = overrides.find(
    (each) => each.rule === rule.id && each.active && (each.action === "shadow" || each.action === "enforce"),
  );
  return override ? override.action === "shadow" : rule.shadow;
}

/** The rules in their present modes, with those in shadow first. */
function rulesNow(rules: RuleInfo[], overrides: OverrideInfo[]): RuleInfo[] {
  // The tools of a toolset may share a rule, and an override changes it for them all.
  const current = distinctBy(rules, ({ id }) => id).map((rule) => ({ ...rule, shadow: isInShadow(rule, overrides) }));
  return [...current.filter(({ shadow }) => shadow), ...current.filter(({ shadow }) => !shadow)];
}

function actionsFor({ kind, shadow }: RuleInfo): Change[] {
  if (shadow) return ["enforce"];
  if (kind === "authorize") return [];
  return kind === "usual" ? ["limit", "exempt", "shadow"] : ["exempt", "shadow"];
}

function RuleRow({
  rule,
  stats,
  isAdmin,
}: {
  rule: RuleInfo;
  stats: Stats | undefined;
  isAdmin: boolean;
}): JSX.Element {
  const { id, severity, shadow } = rule;
  const seen = stats?.rules.find((each) => each.rule === id && each.shadow);
  return (
    <tr data-rule={id}>
      <td title={rule.description}>
        <code>{id}</code>
      </td>
      <td>{severity}</td>
      <td>
        <Badge tone={shadow ? "shadow" : "pass"}>{shadow ? "shadow" : "enforced"}</Badge>
      </td>
      <td>{seen && `${count(seen.wouldStop)} of ${count(seen.pass + seen.fail + seen.error + seen.skip)}`}</td>
      <td class="actions">
        {isAdmin && actionsFor(rule).map((action) => <Opener key={action} rule={id} action={action} />)}
      </td>
    </tr>
  );
}

export function RolloutScreen({ base, window, contract, role }: ContractView): JSX.Element {
  const { data: stats } = useApi<Stats>(`${base}/stats?window=${window}`);
  const { rule, action = "", id } = usePlace();
  const isAdmin = role === "admin";
  const isOpen = isAdmin && rule !== undefined && Object.hasOwn(TITLES, action);
  return (
    <>
      {isOpen && <OverrideForm key={rule + action} base={base} rule={rule} action={action as Change} id={id} />}
      <Await loaded={useApi<{ overrides: OverrideInfo[] }>(`${base}/overrides`)}>
        {({ overrides }) => (
          <>
            <Card title="Rules" aside="A rule in shadow runs, is counted, and changes no verdict">
              <Table label="Rules" head={["Rule", "Severity", "Mode", "Would have stopped", ""]}>
                {rulesNow(contract.rules, overrides).map((each) => (
                  <RuleRow key={each.id} rule={each} stats={stats} isAdmin={isAdmin} />
                ))}
              </Table>
            </Card>
            <Card title="Audit trail">
              <Audit overrides={overrides} isAdmin={isAdmin} />
            </Card>
          </>
        )}
      </Await>
    </>
  );
}
