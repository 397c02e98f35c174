import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { ContractInfo } from "../../contract/describe.ts";
import type { OverrideInfo } from "../../server/overrides/routes.ts";
import type { Stats } from "../../server/statistics/routes.ts";
import { distinctBy } from "../../values/collections.ts";
import { stringifyJson } from "../../values/json.ts";
import { parseJsonOrThrow } from "../../values/parse-json.ts";
import { DAY, isoTime } from "../../values/time.ts";
import { call, useAction, useApi, type View } from "./api.ts";
import { Alert, Await, Badge, Card, count, Empty, Select, Table, TextField, when } from "./parts.tsx";

type RuleInfo = ContractInfo["rules"][number];

interface Change {
  rule: string;
  action: OverrideInfo["action"];
}

const TITLES = { enforce: "Enforce", shadow: "Move to shadow", exempt: "Exempt", limit: "Set limit" };

/** What an action needs besides its rule, from the text that was typed for it. */
function detailsOf(action: Change["action"], text: string): object {
  if (action === "exempt") return { match: parseJsonOrThrow(text) };
  return action === "limit" ? { limit: text } : {};
}

function ChangeForm({ base, change, onDone }: { base: string; change: Change; onDone(): void }): JSX.Element {
  const [reason, setReason] = useState("");
  const [days, setDays] = useState("7");
  const [detail, setDetail] = useState("");
  const { run, error, isBusy } = useAction();

  async function submit(): Promise<void> {
    const expires = isoTime(Date.now() + Number(days) * DAY);
    await call("POST", `${base}/overrides`, { ...change, ...detailsOf(change.action, detail), reason, expires });
    onDone();
  }

  return (
    <Card
      title={
        <>
          {TITLES[change.action]}: <code>{change.rule}</code>
        </>
      }
      aside="Takes effect within 10 seconds"
    >
      <div class="form">
        {change.action === "exempt" && (
          <TextField label="Outputs that match" value={detail} onInput={setDetail} placeholder='{"currency": "JPY"}' />
        )}
        {change.action === "limit" && (
          <TextField label="Limit" value={detail} onInput={setDetail} placeholder="2500.00" />
        )}
        <TextField label="Reason" value={reason} onInput={setReason} />
        <div class="toolbar">
          <Select
            label="For"
            value={days}
            options={[
              ["1", "1 day"],
              ["7", "7 days"],
              ["30", "30 days"],
              ["365", "1 year"],
            ]}
            onChange={setDays}
          />
          <button type="button" class="primary" disabled={isBusy || !reason.trim()} onClick={() => run(submit)}>
            Apply
          </button>
          <button type="button" onClick={onDone}>
            Cancel
          </button>
        </div>
        <Alert text={error} />
      </div>
    </Card>
  );
}

function Audit({
  overrides,
  onEnd,
}: {
  overrides: OverrideInfo[];
  onEnd: ((id: string) => void) | undefined;
}): JSX.Element {
  if (overrides.length === 0) return <Empty>No rule has been changed.</Empty>;
  return (
    <Table head={["Rule", "Change", "Reason", "By", "Until", ""]}>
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
          <td>{ended ? `Ended by ${ended.by}, ${when(ended.at)}` : when(expires)}</td>
          <td>
            {active && onEnd && (
              <button type="button" onClick={() => onEnd(id)}>
                End
              </button>
            )}
          </td>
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

function actionsFor({ kind, shadow }: RuleInfo): Change["action"][] {
  if (shadow) return ["enforce"];
  if (kind === "authorize") return [];
  return kind === "usual" ? ["limit", "exempt", "shadow"] : ["exempt", "shadow"];
}

function RuleRow({
  rule,
  stats,
  onChange,
}: {
  rule: RuleInfo;
  stats: Stats | undefined;
  onChange: ((change: Change) => void) | undefined;
}): JSX.Element {
  const { id, severity, shadow } = rule;
  const seen = stats?.rules.find((each) => each.rule === id && each.shadow);
  return (
    <tr data-rule={id}>
      <td>
        <code>{id}</code>
      </td>
      <td>{severity}</td>
      <td>
        <Badge tone={shadow ? "shadow" : "pass"}>{shadow ? "shadow" : "enforced"}</Badge>
      </td>
      <td>{seen && `${count(seen.wouldStop)} of ${count(seen.pass + seen.fail + seen.error + seen.skip)}`}</td>
      <td class="actions">
        {onChange &&
          actionsFor(rule).map((action) => (
            <button key={action} type="button" onClick={() => onChange({ rule: id, action })}>
              {TITLES[action]}
            </button>
          ))}
      </td>
    </tr>
  );
}

export function RolloutView({ base, window, contract, role }: View): JSX.Element {
  const { data: stats } = useApi<Stats>(`${base}/stats?window=${window}`);
  const audit = useApi<{ overrides: OverrideInfo[] }>(`${base}/overrides`);
  const [change, setChange] = useState<Change>();
  const { run, error } = useAction();
  const isAdmin = role === "admin";

  function openForm(chosen: Change): void {
    setChange(chosen);
    scrollTo(0, 0);
  }

  function closeForm(): void {
    setChange(undefined);
    audit.reload();
  }

  function endOverride(id: string): void {
    run(() => call("DELETE", `${base}/overrides/${id}`).then(audit.reload));
  }

  return (
    <Await loaded={audit}>
      {({ overrides }) => (
        <>
          {change && <ChangeForm key={change.rule + change.action} base={base} change={change} onDone={closeForm} />}
          <Card title="Rules" aside="A rule in shadow runs, is counted, and changes no verdict">
            <Table head={["Rule", "Severity", "Mode", "Would have stopped", ""]}>
              {rulesNow(contract.rules, overrides).map((rule) => (
                <RuleRow key={rule.id} rule={rule} stats={stats} onChange={isAdmin ? openForm : undefined} />
              ))}
            </Table>
          </Card>
          <Card title="Audit trail">
            <Alert text={error} />
            <Audit overrides={overrides} onEnd={isAdmin ? endOverride : undefined} />
          </Card>
        </>
      )}
    </Await>
  );
}
