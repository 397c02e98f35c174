import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Review } from "../../server/reviews/routes.ts";
import { stringifyJson } from "../../values/json.ts";
import { answerIn } from "./answer.ts";
import { call, useAction } from "./api.ts";
import { Alert, TextField, when } from "./parts.tsx";

/** When the newest of the holds in doubt that are on screen was completed. */
function newestHoldInDoubt({ verdict, escalation }: Review): string | undefined {
  const findings = [...escalation.findings, ...(verdict?.findings ?? [])];
  const doubts = findings.filter(({ code }) => code === "BALANCE_IN_DOUBT");
  const times = doubts.flatMap(({ claims = [] }) => claims.flatMap(({ settledAt }) => settledAt ?? []));
  return times.sort().at(-1);
}

export function ReviewDecision({ review, onDone }: { review: Review; onDone(): void }): JSX.Element {
  const [reason, setReason] = useState("");
  const [output, setOutput] = useState<string>();
  const [vouchedThrough, setVouchedThrough] = useState<string>();
  const { run, error, isBusy } = useAction();
  const doubtfulThrough = newestHoldInDoubt(review);
  const approval = { seen: review.history.length, holdsShownThrough: vouchedThrough };

  const button = (action: string, text: string, style: string, body = {}): JSX.Element => (
    <button
      type="button"
      class={style}
      disabled={isBusy || !reason.trim()}
      onClick={() => run(() => call("POST", `/v1/reviews/${review.id}/${action}`, { reason, ...body }).finally(onDone))}
    >
      {text}
    </button>
  );
  const startCorrection = (): void =>
    setOutput(stringifyJson(answerIn(review.request ?? {}, review.escalation.toolCallId)));

  return (
    <div class="form">
      {output !== undefined && <TextField label="Corrected output" rows={6} value={output} onInput={setOutput} />}
      {doubtfulThrough && (
        <label class="check">
          <input
            type="checkbox"
            checked={vouchedThrough === doubtfulThrough}
            onChange={({ currentTarget }) => setVouchedThrough(currentTarget.checked ? doubtfulThrough : undefined)}
          />
          I have checked that the balance shows every operation completed by {when(doubtfulThrough)}
        </label>
      )}
      <TextField label="Reason" value={reason} onInput={setReason} placeholder="Kept on record, with your name" />
      <div class="toolbar">
        {output === undefined
          ? button("approve", "Approve", "primary", approval)
          : button("correct", "Approve the correction", "primary", { ...approval, output })}
        {button("reject", "Reject", "danger")}
        {output === undefined && (
          <button type="button" onClick={startCorrection}>
            Correct…
          </button>
        )}
      </div>
      <Alert text={error} />
    </div>
  );
}
