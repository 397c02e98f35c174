import type { Erased, Erasure } from "../record/entry.ts";

/** What every store is told to erase. */
export interface Target extends Erased {
  /** Keys of subjects. */
  subjects: string[];
  verdictIds: string[];
  /** Of those verdicts. Undefined if that is not known. */
  claimKeys: string[] | undefined;
  /** The proxy's replies that those verdicts judged. */
  notes: string[];
  /** The subject's own id, for what the proxy kept before anything said whose it was. */
  mentions: string | undefined;
}

export const erasuresOf = ({ subjects, verdictIds, at, by }: Target): Erasure[] =>
  [...subjects, ...verdictIds].map((key) => ({ key, at, by }));
