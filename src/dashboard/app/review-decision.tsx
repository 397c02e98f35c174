import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Review } from "../../server/reviews/routes.ts";
import { stringifyJson } from "../../values/json.ts";
import { answerIn } from "./answer.ts";
import { call, useAction } from "./api.ts";
import { Alert, TextField } from "./parts.tsx";
import { type Vouch, VouchFields } from "./vouch-fields.tsx";

export function ReviewDecision({ review, onDone }: { review: Review; onDone(): void }): JSX.Element {
  const [reason, setReason] = useState("");
  const [output, setOutput] = useState<string>();
  const [vouch, setVouch] = useState<Vouch>({});
  const { run, error, isBusy } = useAction();
  const approval = { seen: review.history.length, ...vouch };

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
    setOutput(stringifyJson(review.correction ?? answerIn(review.request ?? {}, review.escalation.toolCallId)));

  return (
    <div class="form">
      {output !== undefined && <TextField label="Corrected output" rows={6} value={output} onInput={setOutput} />}
      <VouchFields review={review} vouch={vouch} onChange={setVouch} />
      <TextField label="Reason" value={reason} onInput={setReason} placeholder="Kept on record, with your name" />
      <div class="toolbar">
        {output === undefined
          ? button(
              "approve",
              review.correction === undefined ? "Approve" : "Approve the model's own output",
              "primary",
              approval,
            )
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
