import type { Mistakes } from "../../contract/contract.ts";
import type {
  Amount,
  Comparable,
  ComparableWith,
  Computed,
  ContextPath,
  ItemsPath,
  Literal,
  NumberPath,
  On,
  OutputPath,
  ParentOf,
  PathTo,
  RefsPath,
  TextPath,
  ValueAt,
} from "../../contract/paths.ts";
import type { Scope } from "../../contract/rule.ts";
import type { OneOrMany } from "../../values/collections.ts";
import type { Decimal, DecimalLike } from "../../values/decimal.ts";
import type { Path } from "../../values/path.ts";
import type { Machine } from "../machine.ts";
import type { Condition } from "../predicates/predicate.ts";
import type { CustomFailure, PlacedFailure } from "../shared/custom-failure.ts";

/** What a contract's author writes for an option, where that depends on the contract. */
export interface ScopedTypes<S extends Scope, Field, State extends string> {
  anyPath: PathTo<S>;
  numberPath: NumberPath<S>;
  textPath: TextPath<S>;
  namePath: PathTo<S, string | number>;
  scalarPath: PathTo<S, string | number | Decimal>;
  itemsPath: ItemsPath<S>;
  quantityPath: PathTo<S, { value?: Decimal | number | null; unit?: string | null }>;
  outputNumberPath: OutputPath<S["value"], Decimal | number>;
  groupPath: OutputPath<S["value"]> | ContextPath<S["context"]>;
  recordPath: RefsPath<S["refs"]>;
  recordTextPath: RefsPath<S["refs"], string>;
  severalPaths: readonly [PathTo<S>, PathTo<S>, ...PathTo<S>[]];
  columns: { [Column in PathTo<S>]?: readonly string[] };
  referenceName: keyof S["refs"] & string;
  join: On<S>;
  matching: Record<string, PathTo<S>>;
  amount: Amount<S>;
  text: TextPath<S> | Computed<S, string>;
  comparable: Comparable<S>;
  rates: Record<string, DecimalLike> | PathTo<S, object> | Computed<S, Record<string, DecimalLike>>;
  condition: Condition<S>;
  outputTest: (scope: S) => boolean | OneOrMany<PlacedFailure>;
  trustedTest: (scope: Pick<S, "context" | "refs" | "tenant" | "now">) => boolean;

  // `Field` is inferred from these two, and types those that follow.
  field: Field;
  derivedField: Field & OutputPath<S["value"], string | number | boolean | Decimal>;
  comparableWithField: ComparableWith<S, ValueAt<S, NoInfer<Field>>>;
  allowedValues: Allowed<S, Literal<ValueAt<S, NoInfer<Field>>>>;
  fieldTest: (field: ValueAt<S, NoInfer<Field>>, scope: S) => boolean | CustomFailure;
  derivation: (parent: ParentOf<S, NoInfer<Field>>, scope: S) => Literal<ValueAt<S, NoInfer<Field>>> | null | undefined;

  machine: Machine<State>;
  state: NoInfer<State> | TextPath<S> | Computed<S, string>;
}

type Allowed<S extends Scope, Item> = readonly Item[] | PathTo<S> | Computed<S, readonly Item[]>;

export type ScopedName = keyof ScopedTypes<Scope, string, string>;

/**
 * One option of a rule kind. `Form` types what the author writes: a name in `ScopedTypes`, `{ plain: T }`,
 * `{ list: Form }` or `{ oneOrMany: Form }`. `Parsed` is what the check gets.
 */
export interface Option<Form = unknown, Parsed = unknown, IsOptional extends boolean = boolean> {
  /** Never set. It carries the type. */
  form?: Form;
  isOptional: IsOptional;
  /** The mistake of leaving it out, where the usual words will not do. */
  ifMissing?: string;
  parse(given: unknown): Parsed;
  /** What it reads, so that a misspelt path stops the contract from loading. */
  paths?(parsed: Parsed): Path[];
  mistakes?(given: unknown, name: string): Mistakes;
  /** The default is its text, or its JSON. */
  words?(parsed: Parsed): string;
}

export type OptionTable = Record<string, Option>;

export type ParsedOptions<Options extends OptionTable> = {
  [Name in keyof Options]: ReturnType<Options[Name]["parse"]>;
};

type TypeOfForm<Form, Types> = Form extends { plain: infer Plain }
  ? Plain
  : Form extends { list: infer Item }
    ? readonly TypeOfForm<Item, Types>[]
    : Form extends { oneOrMany: infer Item }
      ? OneOrMany<TypeOfForm<Item, Types>>
      : Types[Form & keyof Types];

export type Written<O, Types> = O extends { form?: infer Form } ? TypeOfForm<Form, Types> : never;

type IsOptional = { isOptional: true };

export type WrittenOptions<Options, Types> = {
  [Name in keyof Options as Options[Name] extends IsOptional ? never : Name]: Written<Options[Name], Types>;
} & {
  [Name in keyof Options as Options[Name] extends IsOptional ? Name : never]?: Written<Options[Name], Types>;
};
