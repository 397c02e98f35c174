import type * as z from "zod";
import type { SchemaSource } from "../../schema/infer.ts";
import { toList } from "../../values/collections.ts";
import { sha256 } from "../../values/hash.ts";
import { checkOptions } from "../../values/options.ts";
import type { Path } from "../../values/path.ts";
import { parsePath } from "../../values/path.ts";
import { durationMs } from "../../values/time.ts";
import type { Join } from "../join.ts";
import { parseJoin } from "../join.ts";
import type { RecordSource } from "../record-source.ts";
import type { NamedReference } from "../reference.ts";
import type { Scope } from "../rule.ts";
import type { FormerKeyOptions, HoldOptions, OperationOptions } from "./options.ts";

export interface KeyField {
  path: Path;
  /** The path that it goes by in stored shapes. */
  storedAs: string;
  isLoose: boolean;
  /** The field's schema when the claims of a former key were made. */
  formerSchema: z.ZodType | undefined;
  /** Set if the field is a reference's id, which counts in that source's spelling. */
  recordSource: RecordSource | undefined;
}

/** One way to tell an operation from all others. */
export interface Identity {
  /** The operation's name. For a key of `also` or `similar`, its label follows after a slash. */
  name: string;
  shards: number;
  fields: KeyField[];
  /** Whether fields that run through one list count item by item. Formats 1 and 2 sorted each by itself. */
  pairsItems: boolean;
}

export interface HoldPlan {
  /** Names the balance, together with its owner. */
  name: string;
  nameHash: string;
  /** Whose balance it is: the reference's id, or a field of the context. */
  owner: KeyField;
  amount: Path;
  against: Path;
  spent: Path | undefined;
  on: Join | undefined;
  isOptional: boolean;
  lagMs: number | undefined;
  readAt: Path | undefined;
  listedIn: Path | undefined;
}

export interface OperationPlan {
  name: string;
  shards: number;
  key: Identity;
  also: Identity[];
  similar: Identity[];
  formerly: Identity[];
  forget: readonly string[];
  holds: HoldPlan[];
  retentionMs: number | undefined;
  /** As their author wrote them, to tell how each key field is spelt. */
  schemas: { value: SchemaSource; context: SchemaSource | undefined };
}

const DEFAULT_SHARDS = 4;
const OPTIONS = ["name", "key", "also", "similar", "holds", "retention", "shards", "formerly", "forget"] as const;
const HOLD_OPTIONS = [
  "amount",
  "against",
  "spent",
  "lag",
  "readAt",
  "listedIn",
  "per",
  "on",
  "optional",
  "name",
] as const;

type WrittenKey = FormerKeyOptions<Scope>["key"];

export function planOperation(
  options: OperationOptions<Scope>,
  references: NamedReference[],
  schemas: OperationPlan["schemas"],
): OperationPlan {
  checkOptions("The operation", options, OPTIONS);
  const { name, shards = DEFAULT_SHARDS } = options;
  const identityOf = (keyName: string, key: WrittenKey, keyShards = shards): Identity => {
    const fields = key.map((field) => planField(field, references));
    return { name: keyName, shards: keyShards, fields, pairsItems: sharesList(fields) };
  };
  const labelled = (keys: Record<string, WrittenKey> = {}): Identity[] =>
    Object.entries(keys).map(([label, key]) => identityOf(`${name}/${label}`, key));

  const key = identityOf(name, options.key);
  const declared = (options.formerly ?? []).map((former) => {
    checkOptions("A former key", former, ["key", "name", "shards"]);
    return identityOf(former.name ?? name, former.key, former.shards);
  });
  const unpaired = [key, ...declared]
    .filter(({ pairsItems }) => pairsItems)
    .map((each) => ({ ...each, pairsItems: false }));
  return {
    name,
    shards,
    key,
    also: labelled(options.also),
    similar: labelled(options.similar),
    formerly: [...declared, ...unpaired],
    forget: toList(options.forget),
    holds: (options.holds ?? []).map((hold) => planHold(hold, references)),
    retentionMs: options.retention && durationMs(options.retention),
    schemas,
  };
}

function sharesList(fields: KeyField[]): boolean {
  const lists = fields.flatMap(({ path }) => path.lists.slice(0, 1));
  return new Set(lists).size < lists.length;
}

function planField(written: WrittenKey[number], references: NamedReference[]): KeyField {
  const options = typeof written === "string" ? { field: written } : written;
  checkOptions("A field of a key", options, ["field", "loose", "was", "schema"]);
  const { field, loose = false, was, schema } = options;
  const recordSource = references.find(({ path }) => path.text === field)?.recordSource;
  return { path: parsePath(field), storedAs: was ?? field, isLoose: loose, formerSchema: schema, recordSource };
}

const optionalPath = (text: string | undefined): Path | undefined => (text === undefined ? undefined : parsePath(text));

function planHold(hold: HoldOptions<Scope>, references: NamedReference[]): HoldPlan {
  checkOptions("A hold", hold, HOLD_OPTIONS);
  const against = parsePath(hold.against);
  const reference = references.find(({ name }) => against.root === "refs" && name === against.steps[0]);
  const owner = reference?.path.text ?? hold.per;
  if (owner === undefined) {
    throw new TypeError(
      `The hold against "${hold.against}" needs a declared reference, or \`per\` to say whose balance it is.`,
    );
  }
  // By the source's kind, so that contracts share a balance whatever they call the reference.
  const usualName = reference
    ? hold.against.replace(`refs.${reference.name}`, reference.recordSource.kind)
    : hold.against;
  const name = hold.name ?? usualName;
  return {
    name,
    nameHash: sha256(name).slice(0, 8),
    owner: planField(owner, references),
    amount: parsePath(hold.amount),
    against,
    spent: optionalPath(hold.spent),
    on: hold.on && parseJoin(hold.on),
    isOptional: hold.optional ?? false,
    lagMs: hold.lag && durationMs(hold.lag),
    readAt: optionalPath(hold.readAt),
    listedIn: optionalPath(hold.listedIn),
  };
}

/** A hold's owner as a former key spelt it. */
export function formerOwner({ owner }: HoldPlan, former: Identity): KeyField {
  const formerSchema = former.fields.find(({ path }) => path.text === owner.path.text)?.formerSchema;
  return { ...owner, formerSchema };
}
