import type { Ending, ProviderAdvice, ResponseState } from "./provider.ts";

interface Outcome {
  state: ResponseState;
  advice: ProviderAdvice;
}

/** An outcome, and the provider's words for it. "" stands for a reason that is absent. */
interface EndingRow extends Outcome {
  reasons: string[];
}

const MAX_REASON_LENGTH = 100;

export const NO_STOP_SIGNAL: Ending = { state: "unknown", advice: "no" };
export const REFUSAL: Ending = { state: "refused", advice: "no", reason: "refusal" };

/** Builds a lookup from a provider's stop reasons. A reason that is not listed is never taken for completion. */
export function endingLookup(
  rows: EndingRow[],
  unlisted: Outcome = { state: "incomplete", advice: "same" },
): (reason: unknown) => Ending {
  return (reason) => {
    const word = wordFor(reason);
    const { state, advice } = rows.find(({ reasons }) => reasons.includes(word)) ?? unlisted;
    return { state, advice, reason: word || undefined };
  };
}

function wordFor(reason: unknown): string {
  if (typeof reason === "object" && reason !== null) return "unreadable";
  return String(reason ?? "").slice(0, MAX_REASON_LENGTH);
}
