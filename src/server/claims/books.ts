import type { NamedClaim } from "../../engine/verdict/verdict.ts";
import { Decimal } from "../../values/decimal.ts";
import type { BalanceQuery } from "./balances.ts";
import { Balances } from "./balances.ts";
import type {
  ClaimRequest,
  ClaimResult,
  ClaimTerms,
  FormerAnswer,
  FormerQuery,
  Settlement,
  Shortfall,
} from "./claim-request.ts";
import { Claims } from "./claims.ts";
import { keptHoldsOf, MAX_NAMED_CLAIMS, named } from "./stored-claim.ts";

/** How many holds in doubt one answer reports. An output may have thousands. */
const MAX_SHORTFALLS = 10;

/** Decides on claims and settles them. It is given the time, and nothing awaits between a check and its write. */
export class Books {
  readonly claims: Claims;
  readonly balances: Balances;

  constructor(sql: SqlStorage, pruneAfter: (expires: number) => void) {
    this.claims = new Claims(sql, pruneAfter);
    this.balances = new Balances(sql);
  }

  /** A repeat outranks an overspend, and that outranks a doubt. */
  claim(request: ClaimRequest, now: number): ClaimResult {
    const { key, aliases, likenesses, token, terms } = request;
    const own = this.claims.find(key, now);
    if (own?.token === token) return { result: own.status === "open" ? "claimed" : "superseded" };
    const earlier = this.claims.standing(key, now) ?? this.claims.withAlias(aliases, now, 1)[0];
    if (earlier) return { result: "duplicate", claim: named(earlier) };

    const fit = terms ? this.#fit(terms, now) : { shortfalls: [] };
    if (fit.overspend) return { result: "overspent", ...fit.overspend };
    const alike = [...this.#alike(likenesses, now), ...(request.formerlyAlike ?? [])].slice(0, MAX_NAMED_CLAIMS);
    const isAnyUnseen = alike.some((claim) => !terms?.seenAlike?.includes(claim.verdictId));
    if (isAnyUnseen || fit.shortfalls.length > 0) {
      return { result: "doubtful", alike: isAnyUnseen ? alike : [], shortfalls: fit.shortfalls };
    }

    if (!terms) return { result: "unclaimed" };
    this.#take(request, terms, now);
    return { result: "claimed" };
  }

  /** The first hold that certainly does not fit, or else those that may not. */
  #fit({ holds }: ClaimTerms, now: number): { overspend?: Shortfall; shortfalls: Shortfall[] } {
    const shortfalls: Shortfall[] = [];
    for (const [holdIndex, { kept, remaining, reading, listed, former }] of holds.entries()) {
      const query = { balance: kept.balance, reading, listed };
      const { certain, doubtful } = this.balances.burdenOn(query, now);
      const atMost = Decimal.of(remaining)
        .minus(certain)
        .minus(former?.certain ?? Decimal.ZERO);
      const atLeast = atMost.minus(doubtful).minus(former?.doubtful ?? Decimal.ZERO);
      if (atLeast.gte(kept.amount)) continue;
      if (atMost.lt(kept.amount)) {
        return {
          overspend: { holdIndex, available: atMost.toString(), claims: this.#certainClaims(query, now) },
          shortfalls,
        };
      }
      if (shortfalls.length === MAX_SHORTFALLS) continue;
      shortfalls.push({ holdIndex, available: atLeast.toString(), claims: this.#doubtfulClaims(query, now) });
    }
    return { shortfalls };
  }

  #alike(likenesses: string[], now: number): NamedClaim[] {
    return this.claims.withAlias(likenesses, now, MAX_NAMED_CLAIMS).map((claim) => named(claim));
  }

  #certainClaims(query: BalanceQuery, now: number): NamedClaim[] {
    return this.#named(this.balances.certainClaims(query, MAX_NAMED_CLAIMS), query.balance, now);
  }

  #doubtfulClaims(query: BalanceQuery, now: number): NamedClaim[] {
    return this.#named(this.balances.doubtfulClaims(query, MAX_NAMED_CLAIMS), query.balance, now);
  }

  #named(keys: string[], balance: string, now: number): NamedClaim[] {
    this.claims.table.preload(keys);
    const claims = keys.flatMap((key) => this.claims.standing(key, now) ?? []);
    return claims.map((claim) => named(claim, balance));
  }

  #take({ key, aliases, likenesses, token }: ClaimRequest, terms: ClaimTerms, now: number): void {
    const { contract, caller, value, retentionMs: retention } = terms;
    const holds = terms.holds.map(({ kept }) => kept);
    const otherKeys = [...aliases, ...likenesses, ...(terms.otherLikenesses ?? [])];
    this.claims.add({
      key,
      token,
      status: "open",
      created: now,
      holds: JSON.stringify(holds),
      retention,
      // A claim with holds must stay until it is settled, or nothing could ever free them.
      expires: retention === null || holds.length > 0 ? null : now + retention,
      settled: null,
      outcome: null,
      contract,
      caller,
      value,
      shelf: null,
      subject: terms.subject ?? null,
      aliases: otherKeys.length > 0 ? JSON.stringify(otherKeys) : null,
    });
    for (const hold of holds) this.balances.take(hold, key, now);
  }

  lookBack({ keys, likenesses, balances }: FormerQuery, now: number): FormerAnswer {
    const byKey = keys.flatMap((key) => this.claims.standing(key, now) ?? []);
    const [earlier] = [...byKey, ...this.claims.withAlias(keys, now, 1)];
    const burdens = balances.map((query) => {
      const { certain, doubtful } = this.balances.burdenOn(query, now);
      return {
        certain: certain.toString(),
        doubtful: doubtful.toString(),
        certainClaims: certain.isZero() ? [] : this.#certainClaims(query, now),
        doubtfulClaims: doubtful.isZero() ? [] : this.#doubtfulClaims(query, now),
      };
    });
    return { duplicate: earlier && named(earlier), alike: this.#alike(likenesses, now), burdens };
  }

  /** Settles a claim that the token holds. Any other is left as it is. */
  settle(key: string, { status, token, outcome, balanceUpdated, reversed }: Settlement, now: number): void {
    const claim = this.claims.find(key, now);
    if (claim?.token !== token) return;
    const holds = keptHoldsOf(claim);
    const isReversal = claim.status === "completed" && status === "released" && reversed === true;
    if (claim.status === "open" || isReversal) {
      const expires = claim.expires ?? (claim.retention === null ? null : now + claim.retention);
      const settled = { ...claim, status, settled: now, outcome, expires };
      this.claims.update(settled);
      for (const hold of holds) {
        if (isReversal) this.balances.reverse(hold, settled);
        else if (status === "released") this.balances.release(hold, settled);
        else this.balances.complete(hold, settled, now);
      }
    }
    if (!balanceUpdated) return;
    for (const hold of holds) this.balances.confirm(hold, claim, now);
  }
}
