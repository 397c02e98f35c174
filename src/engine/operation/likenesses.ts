import type { Identity, OperationPlan } from "../../contract/operation/plan.ts";
import { looseNumber, ungroupedNumber, withoutNumberSign } from "../../values/document-number.ts";
import { canonicalIdentifier } from "../../values/identifier.ts";
import type { Keys } from "./keys.ts";

/** What makes the likenesses of one output. */
export interface Makers {
  keys: Keys;
  /** Of the output before its schema rewrote it. */
  asWritten: Keys;
  /** Whether the contract's own code rewrites a field of the key. */
  isRewritten: boolean;
}

const hasLooseField = ({ fields }: Identity): boolean => fields.some(({ isLoose }) => isLoose);

/** The keys under which an earlier claim may be the same operation. A match only escalates. */
export function likenessesOf(plan: OperationPlan, makers: Makers): string[] {
  const { keys, asWritten, isRewritten } = makers;
  const loose = keys.whole([plan.key, ...plan.also, ...plan.similar].filter(hasLooseField));
  return [
    ...keys.whole(plan.similar).map((identity) => keys.of(identity)),
    ...loose.flatMap((identity) => regrouped(identity, makers)),
    // A stored shape cannot show every change to a function, but the same words sent twice still meet here.
    ...(isRewritten ? [asWritten.of({ ...plan.key, name: `${plan.name}/=` })] : []),
  ];
}

/** `2026-001`, `2026001` and `2026 1` may be one number, but `1-11` and `11-1` may as well be two. */
function regrouped(identity: Identity, { keys, asWritten }: Makers): string[] {
  const written = new Map(asWritten.looseTexts(identity).map((text) => [canonicalIdentifier(text), text]));
  const ungrouped = (text: string): string => ungroupedNumber(withoutNumberSign(text));
  const partedAtSpaces = (text: string): string => {
    const asPrinted = written.get(canonicalIdentifier(text)) ?? text;
    return looseNumber(withoutNumberSign(asPrinted).replace(/\s+/g, "-"));
  };
  const likeness = { ...identity, name: `${identity.name}/~` };
  return [...new Set([keys.of(likeness, ungrouped), keys.of(likeness, partedAtSpaces)])];
}

/** The same, where the operation's former names and numbers of shards filed them. */
export function formerLikenessesOf(plan: OperationPlan, makers: Makers): string[] {
  const likenesses = plan.formerly.flatMap((key) => {
    const [name = ""] = key.name.split("/");
    const similar = plan.similar.map((identity) => ({
      ...identity,
      name: name + identity.name.slice(plan.name.length),
      shards: key.shards,
    }));
    return likenessesOf({ ...plan, key, also: [], similar }, { ...makers, isRewritten: false });
  });
  return [...new Set(likenesses)];
}
