import { eraseVerdictsIn } from "../erasure/stored-verdicts.ts";
import type { Target } from "../erasure/target.ts";
import type { Texts } from "../platform/texts.ts";
import type { ClaimRequest } from "./claim-request.ts";

/** One try at something that may be tried again after a crash. */
export interface Attempt {
  number: number;
  /** Until when an acceptance can be recovered. */
  keepUntil: number;
}

/** An accepted verdict, stored with its claim so that a later attempt can recover it. */
export interface Acceptance extends Attempt {
  verdict: string;
}

export interface Recovery {
  token: string;
  /** The attempt that takes over if there was no acceptance. Without one, the ledger is only read. */
  attempt?: Attempt;
}

/** What a ledger knows of the attempts that share a token: the verdict of the one that claimed, or which may still claim. */
export class Acceptances {
  readonly #texts: Texts;

  constructor(texts: Texts) {
    this.#texts = texts;
  }

  /** Tells, for these tokens, whether a later attempt has taken over. */
  supersession(tokens: { token: string }[]): (token: string, attempt: Attempt) => boolean {
    const latest = this.#texts.getAll(tokens.map(({ token }) => `attempt:${token}`));
    return (token, { number }) => Number(latest.get(`attempt:${token}`) ?? 0) > number;
  }

  store(claimed: Pick<ClaimRequest, "token" | "terms">[]): void {
    this.#texts.putAll(
      claimed.flatMap(({ token, terms: { acceptance, subject } = {} }) =>
        acceptance
          ? { name: `verdict:${token}`, text: acceptance.verdict, expires: acceptance.keepUntil, subject }
          : [],
      ),
    );
  }

  erase({ subjects, verdictIds }: Target): void {
    eraseVerdictsIn(this.#texts, [...this.#texts.namesOf(subjects), ...verdictIds.map((id) => `verdict:${id}`)]);
  }

  /** The verdict that each token was accepted with. Where there is none, attempts before the given one can no longer claim. */
  recover(wanted: Recovery[]): (string | undefined)[] {
    const stored = this.#texts.getAll(wanted.map(({ token }) => `verdict:${token}`));
    const verdicts = wanted.map(({ token }) => stored.get(`verdict:${token}`));
    const unclaimed = wanted.filter(({ attempt }, index) => attempt && verdicts[index] === undefined);
    const isSuperseded = this.supersession(unclaimed);
    this.#texts.putAll(
      unclaimed.flatMap(({ token, attempt }) =>
        attempt && !isSuperseded(token, attempt)
          ? { name: `attempt:${token}`, text: String(attempt.number), expires: attempt.keepUntil }
          : [],
      ),
    );
    return verdicts;
  }
}
