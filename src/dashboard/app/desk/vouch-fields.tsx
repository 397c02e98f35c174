import type { JSX } from "preact";
import type { Review } from "../../../server/reviews/present.ts";
import { TextField } from "../kit/fields.tsx";
import { labelOf, when } from "../kit/words.ts";

export interface Vouch {
  holdsShownThrough?: string;
  figures?: Record<string, string>;
}

interface Props {
  review: Review;
  vouch: Vouch;
  onChange(vouch: Vouch): void;
}

/** Where a reviewer settles the doubts about balances that are on screen. */
export function VouchFields({ review, vouch, onChange }: Props): JSX.Element | null {
  const findings = [...review.escalation.findings, ...(review.verdict?.findings ?? [])];
  const doubts = findings.filter(({ code }) => code === "BALANCE_IN_DOUBT");
  const times = doubts.flatMap(({ claims = [] }) => claims.flatMap(({ settledAt }) => settledAt ?? []));
  const newest = times.sort().at(-1);
  if (!newest) return null;

  const isChecked = vouch.holdsShownThrough === newest;
  const inContext = doubts.filter(({ figureFrom }) => figureFrom === "context");
  const pathsByBalance = new Map(inContext.map(({ balance = "", path }) => [balance, path]));
  const figureField = ([balance, path]: [string, string]): JSX.Element => (
    <TextField
      key={balance}
      label={`What our books say is left for ${labelOf(path).toLowerCase()} now`}
      value={vouch.figures?.[balance] ?? ""}
      onInput={(figure) => onChange({ ...vouch, figures: { ...vouch.figures, [balance]: figure } })}
    />
  );
  return (
    <>
      <label class="check">
        <input
          type="checkbox"
          checked={isChecked}
          onChange={({ currentTarget }) => onChange(currentTarget.checked ? { holdsShownThrough: newest } : {})}
        />
        I have checked that our books show every operation completed by {when(newest)}
      </label>
      {isChecked && [...pathsByBalance].map(figureField)}
    </>
  );
}
