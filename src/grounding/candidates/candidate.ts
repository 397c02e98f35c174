import type { Span } from "../document/span.ts";

/** An amount, a date or an id that the document prints. */
export interface Candidate extends Span {
  /** What it can mean, in canonical text. More than one value means that the source leaves it open. */
  values: string[];
  /** The scan damaged it, so its values are guesses. */
  isDamaged?: boolean;
}
