import type { Identity, KeyField } from "../../contract/operation/plan.ts";
import { identityOf } from "../../values/compare.ts";
import { commonSpellings, looseNumber } from "../../values/document-number.ts";
import { hashParts } from "../../values/hash.ts";
import { isAbsent } from "../../values/json.ts";
import type { Field, Path, Position } from "../../values/path.ts";
import { selectFields } from "../../values/path.ts";

/** The output and the context that keys are made of. */
export interface Roots {
  value: unknown;
  context: unknown;
}

/** How a loose field is spelt. */
type Loosen = (text: string) => string;

/** Makes the keys of one output. Stored claims are filed under them, so how they are made must never change. */
export class Keys {
  readonly #tenant: string;
  readonly #roots: Roots;
  readonly #ownerHashes = new Map<string, string>();

  constructor(tenant: string, roots: Roots) {
    this.#tenant = tenant;
    this.#roots = roots;
  }

  /** `<shards>-<shard>-<hash>`. Only the first field picks the shard, so operations on one thing meet in one object. */
  of({ name, shards, fields, pairsItems }: Identity, loosen: Loosen = looseNumber): string {
    const texts = fields.map((field) => this.#textOf(field, loosen));
    const shard = shardName(shards, this.#hashOf(texts[0] ?? ""));
    const parts = pairsItems ? [...texts, this.#pairs(fields, loosen)] : texts;
    return `${shard}-${hashParts(this.#tenant, name, ...parts).slice(0, 32)}`;
  }

  /** The keys that an exact identity would have had, had this field been written in another of its usual ways. */
  respelt(identity: Identity, path: Path): string[] {
    const [field, ...others] = this.#select(path);
    const index = identity.fields.findIndex((each) => each.path.text === path.text && !each.isLoose);
    if (typeof field?.value !== "string" || others.length > 0 || index === -1) return [];
    const fields = identity.fields.with(index, { ...(identity.fields[index] as KeyField), isLoose: true });
    return commonSpellings(field.value).map((spelling) =>
      this.of({ ...identity, fields }, (text) => (text === field.value ? spelling : looseNumber(text))),
    );
  }

  /** Starts the id of each balance that the field's value owns. */
  ownerHash(owner: KeyField): string {
    return this.#hashOf(this.#textOf(owner, looseNumber));
  }

  /** Whether every field has a value. Two outputs that both lack one are not alike for that. */
  isWhole({ fields }: Identity): boolean {
    return fields.every(({ path }) => this.#select(path).some(({ value }) => !isAbsent(value)));
  }

  whole(identities: Identity[]): Identity[] {
    return identities.filter((identity) => this.isWhole(identity));
  }

  looseTexts({ fields }: Identity): string[] {
    const values = fields.flatMap(({ path, isLoose }) => (isLoose ? this.#select(path) : []));
    return values.flatMap(({ value }) => (typeof value === "string" ? value : []));
  }

  #hashOf(identity: string): string {
    return this.#ownerHashes.getOrInsertComputed(identity, () => ownerHashOf(this.#tenant, identity));
  }

  #select(path: Path, at?: Position): Field[] {
    return selectFields(path, path.root === "value" ? this.#roots.value : this.#roots.context, at);
  }

  /** An operation is the same in whatever order its items are listed. */
  #textOf(field: KeyField, loosen: Loosen, at?: Position): string {
    const identities = this.#select(field.path, at).map(({ value }) => identityOfField(field, value, loosen));
    return identities.sort().join(",");
  }

  /** Which values share an item, for the fields that run through one list. */
  #pairs(fields: KeyField[], loosen: Loosen): string {
    const inLists = fields.filter(({ path }) => path.lists.length > 0);
    const groups = [...Map.groupBy(inLists, ({ path }) => path.lists[0]).values()];
    return groups.map((group) => this.#itemsOf(group, 0, undefined, loosen)).join(";");
  }

  /** The items of the list that all these fields run through at this depth, each with its values, sorted. */
  #itemsOf(fields: KeyField[], depth: number, outer: Position, loosen: Loosen): string {
    const { path } = fields[0] as KeyField;
    const items = this.#select(itemsPathOf(path, depth), outer).map(({ at }) => {
      const groups = [...Map.groupBy(fields, (field) => field.path.lists[depth + 1])];
      const texts = groups.map(([inner, group]) =>
        inner === undefined
          ? group.map((field) => this.#textOf(field, loosen, at)).join(",")
          : this.#itemsOf(group, depth + 1, at, loosen),
      );
      return `(${texts.join(",")})`;
    });
    return `[${items.sort().join(",")}]`;
  }
}

/** The path up to and with its list at this depth. */
function itemsPathOf(path: Path, depth: number): Path {
  const end = path.steps.findIndex((step) => typeof step !== "string" && step.list === path.lists[depth]);
  return { ...path, steps: path.steps.slice(0, end + 1), lists: path.lists.slice(0, depth + 1) };
}

function identityOfField({ isLoose, formerSchema, recordSource }: KeyField, value: unknown, loosen: Loosen): string {
  const respelt = formerSchema ? formerSchema.safeParse(value).data : recordSource?.canonicalId(value);
  const spelt = respelt ?? value;
  return identityOf(isLoose && typeof spelt === "string" ? loosen(spelt) : spelt);
}

export function ownerHashOf(tenant: string, identity: string): string {
  return hashParts(tenant, identity).slice(0, 20);
}

/** The ledger that holds an owner's claims and balances. A balance's id starts with its owner's hash. */
export function shardName(shards: number, ownerHash: string): string {
  return `${shards}-${Number.parseInt(ownerHash.slice(0, 8), 16) % shards}`;
}
