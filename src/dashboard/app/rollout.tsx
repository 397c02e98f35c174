import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { OverrideInfo } from "../../server/overrides/routes.ts";
import type { Stats } from "../../server/statistics/routes.ts";
import { stringifyJson } from "../../values/json.ts";
import { parseJsonOrThrow } from "../../values/parse-json.ts";
import { DAY, isoTime } from "../../values/time.ts";
import { call, useAction, useApi, type View } from "./api.ts";
import { Alert, Await, Badge, Card, count, Empty, Select, Table, TextField, when } from "./parts.tsx";

interface Change {
  rule: string;
  action: OverrideInfo["action"];
}

const TITLES = { enforce: "Enforce", shadow: "Move to shadow", exempt: "Exempt", limit: "Set limit" };

function ChangeForm({ base, change, onDone }: { base: string; change: Change; onDone(): void }): JSX.Element {
  const [[reason, setReason], [days, setDays], [detail, setDetail]] = [useState(""), useState("7"), useState("")];
  const { run, error, isBusy } = useAction();
  const submit = async (): Promise<void> => {
    const extra =
      change.action === "exempt"
        ? { match: parseJsonOrThrow(detail) }
        : change.action === "limit"
          ? { limit: detail }
          : {};
    await call("POST", `${base}/overrides`, {
      ...change,
      ...extra,
      reason,
      expires: isoTime(Date.now() + Number(days) * DAY),
    });
    onDone();
  };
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

export function RolloutView({ base, window, contract, role }: View): JSX.Element {
  const { data: stats } = useApi<Stats>(`${base}/stats?window=${window}`);
  const audit = useApi<{ overrides: OverrideInfo[] }>(`${base}/overrides`);
  const [change, setChange] = useState<Change>();
  const { run, error } = useAction();
  const modeOf = (id: string, overrides: OverrideInfo[]): string | undefined =>
    overrides.find(({ rule, active, action }) => rule === id && active && (action === "shadow" || action === "enforce"))
      ?.action;
  return (
    <Await loaded={audit}>
      {({ overrides }) => (
        <>
          {change && (
            <ChangeForm
              key={change.rule + change.action}
              base={base}
              change={change}
              onDone={() => [setChange(undefined), audit.reload()]}
            />
          )}
          <Card title="Rules" aside="A rule in shadow runs, is counted, and changes no verdict">
            <Table head={["Rule", "Severity", "Mode", "Would have stopped", ""]}>
              {contract.rules
                .map((rule) => ({
                  ...rule,
                  shadow: (modeOf(rule.id, overrides) ?? (rule.shadow ? "shadow" : "enforce")) === "shadow",
                }))
                .sort((a, b) => Number(b.shadow) - Number(a.shadow))
                .map(({ id, kind, severity, shadow }) => {
                  const seen = stats?.rules.find((each) => each.rule === id && each.shadow);
                  const changeable: Change["action"][] =
                    kind === "authorize" ? [] : kind === "usual" ? ["limit", "exempt", "shadow"] : ["exempt", "shadow"];
                  const actions: Change["action"][] = role !== "admin" ? [] : shadow ? ["enforce"] : changeable;
                  return (
                    <tr key={id} data-rule={id}>
                      <td>
                        <code>{id}</code>
                      </td>
                      <td>{severity}</td>
                      <td>
                        <Badge tone={shadow ? "shadow" : "pass"}>{shadow ? "shadow" : "enforced"}</Badge>
                      </td>
                      <td>
                        {seen && `${count(seen.wouldStop)} of ${count(seen.pass + seen.fail + seen.error + seen.skip)}`}
                      </td>
                      <td class="actions">
                        {actions.map((action) => (
                          <button
                            key={action}
                            type="button"
                            onClick={() => [setChange({ rule: id, action }), scrollTo(0, 0)]}
                          >
                            {TITLES[action]}
                          </button>
                        ))}
                      </td>
                    </tr>
                  );
                })}
            </Table>
          </Card>
          <Card title="Audit trail">
            <Alert text={error} />
            <Audit
              overrides={overrides}
              onEnd={
                role === "admin"
                  ? (id) => run(() => call("DELETE", `${base}/overrides/${id}`).then(audit.reload))
                  : undefined
              }
            />
          </Card>
        </>
      )}
    </Await>
  );
}
