import { timeOfId } from "../../values/ordered-id.ts";
import { DAY } from "../../values/time.ts";
import { eraseVerdictsIn } from "../erasure/stored-verdicts.ts";
import type { Target } from "../erasure/target.ts";
import type { Texts } from "../platform/texts.ts";
import type { ClaimRequest } from "./claim-request.ts";

/** One try at something that may be tried again after a crash. */
export interface Attempt {
  number: number;
  /** Until when an acceptance can be recovered. */
  keepUntil: number;
  /** What a later attempt asks for, where it cannot know the verdict's id. */
  name?: string;
}

/** For an acceptance with a name. Erasure finds it by this time, which its verdict's id gives. */
export const keptUntil = (verdictId: string): number => (timeOfId(verdictId) ?? 0) + DAY;

export const nameOf = ({ name, token }: ClaimRequest): string => name ?? token;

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
  supersession(tokens: string[]): (token: string, attempt: Attempt) => boolean {
    const latest = this.#texts.getAll(tokens.map((token) => `attempt:${token}`));
    return (token, { number }) => Number(latest.get(`attempt:${token}`) ?? 0) > number;
  }

  /** Tells, for these requests, whether another verdict was accepted under the same name. */
  copying(requests: ClaimRequest[]): (request: ClaimRequest) => boolean {
    const stored = this.#texts.getAll(requests.flatMap(({ name }) => (name ? `verdict:${name}` : [])));
    return ({ name, token }) => stored.get(`verdict:${name}`)?.includes(token) === false;
  }

  store(claimed: ClaimRequest[]): void {
    this.#texts.addAll(
      claimed.flatMap((request) => {
        const { acceptance, subject } = request.terms ?? {};
        if (!acceptance) return [];
        return { name: `verdict:${nameOf(request)}`, text: acceptance.verdict, expires: acceptance.keepUntil, subject };
      }),
    );
  }

  erase({ subjects, verdictIds }: Target): void {
    const byId = verdictIds.flatMap((id) => [`verdict:${id}`, ...this.#texts.namesWith(id, keptUntil(id))]);
    eraseVerdictsIn(this.#texts, [...this.#texts.namesOf(subjects), ...byId]);
  }

  /** The verdict that each token was accepted with. Where there is none, attempts before the given one can no longer claim. */
  recover(wanted: Recovery[]): (string | undefined)[] {
    const stored = this.#texts.getAll(wanted.map(({ token }) => `verdict:${token}`));
    const verdicts = wanted.map(({ token }) => stored.get(`verdict:${token}`));
    const unclaimed = wanted.filter(({ attempt }, index) => attempt && verdicts[index] === undefined);
    const isSuperseded = this.supersession(unclaimed.map(({ token }) => token));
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
