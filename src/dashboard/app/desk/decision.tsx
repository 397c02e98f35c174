import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { Review } from "../../../server/reviews/present.ts";
import { fromPointer } from "../../../values/pointer.ts";
import { call, useAction } from "../kit/api.ts";
import { dropDraft, useDraft } from "../kit/draft.ts";
import { reasonIn, TextField } from "../kit/fields.tsx";
import { Alert } from "../kit/parts.tsx";
import { labelOf } from "../kit/words.ts";
import { Changes, verbOf } from "./history.tsx";
import { sentenceOf } from "./sentence.tsx";
import type { Check } from "./use-check.ts";
import { type Editing, valuesDraft } from "./use-editing.ts";
import { type Vouch, VouchFields } from "./vouch-fields.tsx";

/** More would hide the form. Each changed field is marked there too. */
const MAX_CHANGES_SHOWN = 6;

interface Props {
  review: Review;
  editing: Editing;
  check: Check;
  onDecided(review: Review): Promise<void>;
}

/** The check asks no ledger, so the doubts that came from there stand until an approval is tried. */
function ledgerDoubt({ escalation }: Review, vouch: Vouch, isCorrected: boolean): string | undefined {
  const codes = escalation.findings.map(({ code }) => code);
  if (codes.includes("POSSIBLE_DUPLICATE")) return "Approving says that this is no duplicate.";
  const isOpen = codes.includes("BALANCE_IN_DOUBT") && !vouch.holdsShownThrough;
  if (!isOpen) return undefined;
  if (isCorrected) return "The balance is checked again when you approve.";
  return "The balance is still in doubt. Check it in your books, or lower the amount.";
}

function resultOf({ current, error }: Check, ofLedger: string | undefined): [tone: string, text: string] {
  if (!current) return error ? ["block", `The check could not run. ${error}`] : ["", "Checking…"];
  const blocking = current.findings.find(({ severity }) => severity === "block");
  if (blocking) return ["block", `Cannot be approved. ${labelOf(blocking.path)}: ${sentenceOf(blocking)}`];
  const doubted = new Set(
    current.findings.filter(({ severity }) => severity === "escalate").map(({ path }) => labelOf(path)),
  );
  if (doubted.size > 0) return ["escalate", `Still in doubt: ${[...doubted].join(", ")}. Approving accepts that.`];
  return ofLedger ? ["escalate", ofLedger] : ["pass", "The rules find nothing wrong."];
}

/** Why the gate did not take the latest approval. */
function refusalIn({ status, verdict, history }: Review): string | undefined {
  const latest = history.at(-1);
  if (status !== "pending" || !verdict || !latest) return undefined;
  const reasons = verdict.findings.filter(({ severity }) => severity !== "warn").map(sentenceOf);
  return `${latest.by} ${verbOf(latest)}. ${reasons.join(" ")}`;
}

export function Decision({ review, editing, check, onDecided }: Props): JSX.Element {
  const draftName = `decision ${review.id}`;
  const [{ reason, vouch }, change] = useDraft<{ reason: string; vouch: Vouch }>(draftName, { reason: "", vouch: {} });
  const { run, error, isBusy } = useAction();
  const approveButton = useRef<HTMLButtonElement>(null);
  const reasonBox = useRef<HTMLDivElement>(null);
  const reasonField = (): HTMLElement | null | undefined => reasonBox.current?.querySelector("input");
  const isPending = review.status === "pending";

  async function decide(action: string, body?: object): Promise<void> {
    if (reason.trim() === "") reasonField()?.focus();
    const decided = await call<Review>("POST", `/v1/reviews/${review.id}/${action}`, {
      reason: reasonIn(reason),
      ...body,
    });
    if (decided.status === "pending") return;
    dropDraft(draftName);
    dropDraft(valuesDraft(review.id));
    await onDecided(decided);
  }

  function approve(): Promise<void> {
    const accepts = check.current?.findings.filter(({ severity }) => severity === "escalate");
    const approval = { seen: review.history.length, accepts, ...vouch };
    const output = editing.correction;
    return output === undefined ? decide("approve", approval) : decide("correct", { ...approval, output });
  }

  useEffect(() => {
    // It approves only from the reason. So it cannot approve a value that is half picked, or a review that has just opened.
    function onKeyDown(event: KeyboardEvent): void {
      const { key, ctrlKey, metaKey, repeat, target } = event;
      if (key !== "Enter" || !(ctrlKey || metaKey) || repeat || target instanceof HTMLButtonElement) return;
      if (target === reasonField()) approveButton.current?.click();
      else reasonField()?.focus();
    }
    addEventListener("keydown", onKeyDown);
    return () => removeEventListener("keydown", onKeyDown);
  }, []);

  const latest = review.history.at(-1);
  if (!isPending) {
    const isOvertaken = !isBusy && (editing.hasTyped || reason !== "");
    return (
      <div class="decision form">
        <p role="status">
          <strong>{latest && `${latest.by} ${verbOf(latest)}.`}</strong>{" "}
          {isOvertaken && `What you typed was not sent, and is still shown. ${reason && `Your reason: ${reason}`}`}
        </p>
      </div>
    );
  }
  const [tone, result] = resultOf(check, ledgerDoubt(review, vouch, editing.correction !== undefined));
  return (
    <div class="decision form">
      <Changes
        max={MAX_CHANGES_SHOWN}
        changes={editing.changes.filter(({ path }) => !editing.locator.isQuote(fromPointer(path)))}
      />
      <VouchFields review={review} vouch={vouch} onChange={(given) => change({ vouch: given })} />
      <div ref={reasonBox}>
        <TextField
          label="Your reason"
          value={reason}
          onInput={(text) => change({ reason: text })}
          placeholder="Kept on record, with your name"
        />
      </div>
      <p class={`note ${tone}`} role="status">
        {result}
      </p>
      <Alert text={error ? `Your last try failed. ${error}` : refusalIn(review)} />
      <div class="toolbar">
        <button
          ref={approveButton}
          type="button"
          class="primary"
          aria-keyshortcuts="Control+Enter"
          disabled={isBusy || check.current?.decision === "BLOCK"}
          onClick={() => run(approve)}
        >
          {editing.correction === undefined ? "Approve" : "Approve the correction"}
        </button>
        <button type="button" class="danger" disabled={isBusy} onClick={() => run(() => decide("reject"))}>
          Reject
        </button>
        {editing.hasTyped && (
          <button type="button" onClick={() => editing.startFrom()}>
            Undo my changes
          </button>
        )}
        {!editing.hasTyped && review.correction !== undefined && (
          <button type="button" onClick={() => editing.startFrom(review.correction)}>
            Load the refused correction
          </button>
        )}
        <small>Ctrl+Enter in the reason approves</small>
      </div>
    </div>
  );
}
