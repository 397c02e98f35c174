import type { JSX } from "preact";
import type { Claim } from "../../../server/claims/present.ts";
import { call, useAction } from "../kit/api.ts";
import { dropDraft, useDraft } from "../kit/draft.ts";
import { reasonIn, TextField } from "../kit/fields.tsx";
import { Alert } from "../kit/parts.tsx";

/** For a claim whose caller never said what came of it. */
export function Settling({ claim: { key, verdictId, status, holds } }: { claim: Claim }): JSX.Element | null {
  const draftName = `claim ${verdictId}`;
  const [{ reason }, change] = useDraft(draftName, { reason: "" });
  const { run, error, isBusy } = useAction();

  function button(text: string, action: string, body: () => object): JSX.Element {
    async function settle(): Promise<void> {
      await call("POST", `/v1/claims/${key}/${action}`, { verdictId, ...body() });
      dropDraft(draftName);
    }
    return (
      <button type="button" disabled={isBusy} onClick={() => run(settle)}>
        {text}
      </button>
    );
  }

  const withReason = (): object => ({ outcome: { reason: reasonIn(reason) } });
  const isUnconfirmed = status === "completed" && holds.some(({ confirmedAt }) => !confirmedAt);
  if (status !== "open" && !isUnconfirmed) return null;
  return (
    <div class="form decision">
      {status === "open" && (
        <TextField
          label="Reason"
          value={reason}
          onInput={(text) => change({ reason: text })}
          placeholder="What you looked up"
        />
      )}
      <Alert text={error} />
      <div class="toolbar">
        {status === "open" && button("It was carried out", "complete", withReason)}
        {status === "open" && button("It was not: allow it again", "release", withReason)}
        {isUnconfirmed && button("The source's balance shows it now", "complete", () => ({ balanceUpdated: true }))}
      </div>
    </div>
  );
}
