import type { Task } from "../../engine/turn/split-turn.ts";
import { isFreshKey } from "../../values/fresh-key.ts";
import { hashParts } from "../../values/hash.ts";
import { canonicalJson } from "../../values/json.ts";
import { type Attempt, keptUntil } from "../claims/acceptances.ts";

// The first try with a fresh key is not bound to it, which spares a call. Its acceptance is kept by the ledger under a name that
// a retry can work out. If it is blocked, nothing is kept: a retry means that nobody saw that verdict.

/** An agent's calls have reviews that follow from call to call, and so are always bound. */
export function mayGoUnbound({ request, part }: Task): boolean {
  return isFreshKey(request.idempotencyKey) && !part && !request.turn;
}

/** Of the key and the whole request. */
export function nameOfTry({ contract, request }: Task): string {
  return hashParts(contract.name, canonicalJson(request)).slice(0, 32);
}

export function firstAttemptOf(admission: Task & { id: string }): Attempt {
  const name = admission.contract.operation && nameOfTry(admission);
  return { number: 1, keepUntil: keptUntil(admission.id), name };
}
