import type * as z from "zod";
import type { Decimal } from "../../values/decimal.ts";
import type { Duration } from "../../values/time.ts";
import type { ContextPath, NumberPath, On, OutputPath, RefsPath } from "../paths.ts";
import type { Scope } from "../rule.ts";

type KeyPath<S extends Scope> = OutputPath<S["value"]> | ContextPath<S["context"]>;
type BalancePath<S extends Scope> = RefsPath<S["refs"], Decimal | number> | ContextPath<S["context"], Decimal | number>;

export interface KeyFieldOptions<S extends Scope> {
  field: KeyPath<S>;
  /** Compare it as a document number: punctuation and leading zeros do not matter. */
  loose?: boolean;
  /** The path that this same field had when claims were stored. */
  was?: string;
}

export type KeyOptions<S extends Scope, More = unknown> = readonly (KeyPath<S> | (KeyFieldOptions<S> & More))[];

/** How stored claims were keyed, in terms of today's fields. */
export interface FormerKeyOptions<S extends Scope> {
  /** A field's `schema` is the one that it had then, if that spelt it differently. */
  key: KeyOptions<S, { schema?: z.ZodType }>;
  /** The default is today's name. For a key of `also`, add a slash and its label. */
  name?: string;
  /** The default is today's number. */
  shards?: number;
}

export interface HoldOptions<S extends Scope> {
  amount: NumberPath<S>;
  /** What is left, which the source lowers as operations complete. With `spent`, it is a cap instead. */
  against: BalancePath<S>;
  /** The source's running total of what was taken from the cap. Where it has no value, every completed hold counts. */
  spent?: BalancePath<S>;
  /** The longest that the source takes to show an operation after its claim is completed. */
  lag?: Duration;
  /** For a balance in the context: the field that says when the caller began to read it. */
  readAt?: ContextPath<S["context"], string>;
  /** Where the source lists the verdict ids of the operations that its figure shows. */
  listedIn?: RefsPath<S["refs"], string> | ContextPath<S["context"], string>;
  /** Whose balance it is. Needed for a balance in the context; a reference's is its record's. */
  per?: KeyPath<S>;
  /** Pairs each amount with its own balance in a list. */
  on?: On<S>;
  /** An amount whose balance has no value is not held, as with a credit card among gift cards. */
  optional?: boolean;
  /** Holds are stored under this name, which defaults to the balance's path. Set it to the old one if you rename the field. */
  name?: string;
}

export interface OperationOptions<S extends Scope> {
  name: string;
  /** The fields that identify the operation, starting with the thing that it acts on. */
  key: KeyOptions<S>;
  /** More keys, each under a label. A match with any of them is a duplicate. */
  also?: Record<string, KeyOptions<S>>;
  /** Keys that only suggest a repeat, each under a label. A match escalates, and names the earlier claim. */
  similar?: Record<string, KeyOptions<S>>;
  holds?: readonly HoldOptions<S>[];
  /** How long a claim is kept. The default is for good. */
  retention?: Duration;
  /** How many objects share a tenant's claims. The default is 4. */
  shards?: number;
  /** The keys that stored claims were made with, if they differ from today's. Those claims and their holds still count. */
  formerly?: readonly FormerKeyOptions<S>[];
  /** The ids of stored keys or balances that are to count no more. The refusal of a changed operation gives them. */
  forget?: readonly string[];
}
