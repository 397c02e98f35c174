import type { JSX } from "preact";
import type { OverrideInfo } from "../../../server/overrides/routes.ts";
import { DAY, isoTime } from "../../../values/time.ts";
import { call, useAction, withQuery } from "../kit/api.ts";
import { dropDraft, useDraft } from "../kit/draft.ts";
import { type Options, reasonIn, Select, TextField } from "../kit/fields.tsx";
import { Alert, Card } from "../kit/parts.tsx";
import { goTo } from "../kit/place.ts";
import { jsonIn } from "../kit/words.ts";

export type Change = OverrideInfo["action"] | "end";

export const TITLES: Record<Change, string> = {
  enforce: "Enforce",
  shadow: "Move to shadow",
  exempt: "Exempt",
  limit: "Set limit",
  end: "End",
};

const PERIODS: Options = [
  ["1", "1 day"],
  ["7", "7 days"],
  ["30", "30 days"],
  ["365", "1 year"],
  ["date", "Until a date"],
];
const MATCH = { label: "Outputs that match", placeholder: '{"currency": "JPY"}' };

/** What an action needs besides its rule, from the text that was typed for it. */
function detailsOf(action: Change, text: string): object {
  if (action === "exempt") return { match: jsonIn(MATCH.label, text, MATCH.placeholder) };
  return action === "limit" ? { limit: text } : {};
}

/** `id` names the override that is to end. */
export function OverrideForm({
  base,
  rule,
  action,
  id,
}: {
  base: string;
  rule: string;
  action: Change;
  id: string | undefined;
}): JSX.Element {
  const draftName = `override ${base} ${rule} ${action}`;
  const [{ reason, days, date, detail }, change] = useDraft(draftName, { reason: "", days: "7", date: "", detail: "" });
  const { run, error, isBusy } = useAction();

  function close(): void {
    dropDraft(draftName);
    goTo({ rule: undefined, action: undefined, id: undefined });
  }

  function send(): Promise<unknown> {
    const given = reasonIn(reason);
    if (action === "end")
      return call("DELETE", withQuery(`${base}/overrides/${encodeURIComponent(id ?? "")}`, { reason: given }));
    if (days === "date" && !date) throw new Error("Fill in Last day.");
    const expires = days === "date" ? date : isoTime(Date.now() + Number(days) * DAY);
    return call("POST", `${base}/overrides`, { rule, action, ...detailsOf(action, detail), reason: given, expires });
  }

  const title = (
    <>
      {TITLES[action]}: <code>{rule}</code>
    </>
  );
  return (
    <Card title={title} aside="Takes effect within 10 seconds">
      <div class="form">
        {action === "exempt" && <TextField {...MATCH} value={detail} onInput={(text) => change({ detail: text })} />}
        {action === "limit" && (
          <TextField label="Limit" value={detail} onInput={(text) => change({ detail: text })} placeholder="2500.00" />
        )}
        <TextField label="Reason" value={reason} onInput={(text) => change({ reason: text })} />
        {action !== "end" && (
          <Select label="For" value={days} options={PERIODS} onChange={(chosen) => change({ days: chosen })} />
        )}
        {days === "date" && (
          <TextField label="Last day" type="date" value={date} onInput={(text) => change({ date: text })} />
        )}
        <Alert text={error} />
        <div class="toolbar">
          <button type="button" class="primary" disabled={isBusy} onClick={() => run(() => send().then(close))}>
            Apply
          </button>
          <button type="button" onClick={close}>
            Cancel
          </button>
        </div>
      </div>
    </Card>
  );
}
