import type { Decimal, DecimalLike } from "../values/decimal.ts";
import type { Scope } from "./rule.ts";

type Leaf = Decimal | Date | string | number | boolean;

/** Every way on from a value of type T to one of type Want: "", ".total", "[].amount", ... */
type Tails<T, Want, Depth extends 0[] = []> = Depth["length"] extends 9
  ? never
  : unknown extends T
    ? "" | `.${string}` | `[]${string}`
    : T extends null | undefined
      ? never
      :
          | (T extends Want ? "" : never)
          | (T extends Leaf
              ? never
              : T extends readonly (infer Item)[]
                ? `[]${Tails<Item, Want, [...Depth, 0]>}`
                : { [K in keyof T & string]-?: `.${K}${Tails<T[K], Want, [...Depth, 0]>}` }[keyof T & string]);

type FromOutput<Tail> = Tail extends `.${"context" | "refs"}${"." | "["}${string}`
  ? `$${Tail}`
  : Tail extends `.${infer Rest}`
    ? Rest
    : Exclude<Tail, "">;

/** A path into the output, to a field of the wanted type. */
export type OutputPath<Value, Want = unknown> = FromOutput<Tails<Value, Want>> & string;
export type ContextPath<Context, Want = unknown> = `context${Exclude<Tails<Context, Want>, "">}`;
export type RefsPath<Refs, Want = unknown> = `refs${Exclude<Tails<Refs, Want>, "">}`;
export type ParamsPath<Params, Want = unknown> = `$params${Exclude<Tails<Params, Want>, "">}`;

/** A path into the output, the context, a reference or a parameter. */
export type PathTo<S extends Scope, Want = unknown> =
  | OutputPath<S["value"], Want>
  | ContextPath<S["context"], Want>
  | RefsPath<S["refs"], Want>
  | ParamsPath<S["params"], Want>;

export type NumberPath<S extends Scope> = PathTo<S, Decimal | number>;
export type TextPath<S extends Scope> = PathTo<S, string>;
/** A path to the items of a list, such as `lines[]`. */
export type ItemsPath<S extends Scope> = Extract<PathTo<S>, `${string}[]`>;

type Walk<T, Tail> = T extends null | undefined
  ? never
  : Tail extends ""
    ? T
    : unknown extends T
      ? unknown
      : Tail extends `[]${infer Rest}`
        ? Walk<T extends readonly (infer Item)[] ? Item : never, Rest>
        : {
            [K in keyof T & string]-?: Tail extends `.${K}${infer Rest extends "" | `.${string}` | `[]${string}`}`
              ? Walk<T[K], Rest>
              : never;
          }[keyof T & string];

/** The type of the field at a path, null aside. */
export type ValueAt<S extends Scope, P> = P extends `${"context" | "refs"}.${string}`
  ? Walk<Pick<S, "context" | "refs">, `.${P}`>
  : P extends `$params${infer Tail}`
    ? Walk<S["params"], Tail>
    : Walk<S["value"], P extends `$${infer Tail}` ? Tail : P extends `[]${string}` ? P : `.${P & string}`>;

type ParentPath<P> = P extends `${infer Head}.${infer Rest}`
  ? Rest extends `${string}.${string}`
    ? `${Head}.${ParentPath<Rest>}`
    : Head
  : never;

/** The type of the object that holds the field at a path. */
export type ParentOf<S extends Scope, P> = [ParentPath<P>] extends [never] ? S["value"] : ValueAt<S, ParentPath<P>>;

/** What an author may write for a value of this type. */
export type Literal<T> = T extends Decimal ? DecimalLike : T;

export type Computed<S, Result> = (scope: S) => Result | null;

/** A path to a number, a number itself, or a function that gives one. */
export type Amount<S extends Scope> = NumberPath<S> | number | `${number}` | Decimal | Computed<S, DecimalLike>;

/** Anything that can be compared: a path, a number, a boolean, a date or a function. For fixed text, see `is`. */
export type Comparable<S extends Scope> =
  PathTo<S, Leaf> | Amount<S> | boolean | `${number}-${number}-${string}` | Computed<S, Leaf>;

/** What a field that holds `Value` can be compared with: a number only with numbers, and nothing else with one. */
export type ComparableWith<S extends Scope, Value> = unknown extends Value
  ? Comparable<S>
  : Value extends Decimal | number
    ? Amount<S>
    : PathTo<S, Exclude<Leaf, Decimal | number>> | Exclude<Comparable<S>, PathTo<S> | Amount<S>> | Computed<S, Leaf>;

/** Pairs the items of two lists by a key that both carry. */
export type On<S extends Scope> = readonly [PathTo<S, Leaf>, PathTo<S, Leaf>];
