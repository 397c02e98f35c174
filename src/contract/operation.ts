import type { Decimal } from "../values/decimal.ts";
import { sha256 } from "../values/hash.ts";
import { checkOptions } from "../values/options.ts";
import { parsePath } from "../values/path.ts";
import { type Duration, durationMs } from "../values/time.ts";
import { parseJoin } from "./join.ts";
import type { HoldPlan, OperationPlan } from "./operation-plan.ts";
import type { ContextPath, NumberPath, On, OutputPath, RefsPath } from "./paths.ts";
import type { NamedReference } from "./reference.ts";
import type { Scope } from "./rule.ts";

type KeyPath<S extends Scope> = OutputPath<S["value"]> | ContextPath<S["context"]>;
type BalancePath<S extends Scope> = RefsPath<S["refs"], Decimal | number> | ContextPath<S["context"], Decimal | number>;

export interface HoldOptions<S extends Scope> {
  amount: NumberPath<S>;
  /** What is left, which the source lowers as operations complete. With `spent`, it is a cap instead. */
  against: BalancePath<S>;
  /** The source's running total of what was taken from the cap. */
  spent?: BalancePath<S>;
  /** Whose balance it is. Needed for a balance in the context; a reference's is its record's. */
  per?: KeyPath<S>;
  /** Pairs each amount with its own balance in a list. */
  on?: On<S>;
  /** Holds are stored under this name, which defaults to the balance's path. Set it to the old one if you rename the field. */
  name?: string;
}

export interface OperationOptions<S extends Scope> {
  name: string;
  /** The fields that identify the operation, starting with the thing that it acts on. */
  key: readonly KeyPath<S>[];
  holds?: readonly HoldOptions<S>[];
  /** How long a claim is kept. The default is for good. */
  retention?: Duration;
  /** How many objects share a tenant's claims. The default is 4. Changing it forgets the claims made so far. */
  shards?: number;
}

export function planOperation(options: OperationOptions<Scope>, references: NamedReference[]): OperationPlan {
  checkOptions("The operation", options, ["name", "key", "holds", "retention", "shards"]);
  return {
    name: options.name,
    key: options.key.map(parsePath),
    holds: (options.holds ?? []).map((hold) => planHold(hold, references)),
    retentionMs: options.retention && durationMs(options.retention),
    shards: options.shards ?? 4,
  };
}

function planHold(hold: HoldOptions<Scope>, references: NamedReference[]): HoldPlan {
  checkOptions("A hold", hold, ["amount", "against", "spent", "per", "on", "name"]);
  const against = parsePath(hold.against);
  const reference = references.find(({ name }) => against.root === "refs" && name === against.steps[0]);
  const owner = reference?.path ?? (hold.per === undefined ? undefined : parsePath(hold.per));
  if (!owner)
    throw new TypeError(
      `The hold against "${hold.against}" needs a declared reference, or \`per\` to say whose balance it is.`,
    );
  // By the source's kind, so that contracts share a balance whatever they call the reference.
  const name =
    hold.name ??
    (reference ? hold.against.replace(`refs.${reference.name}`, reference.recordSource.kind) : hold.against);
  return {
    name,
    nameHash: sha256(name).slice(0, 8),
    owner,
    amount: parsePath(hold.amount),
    against,
    spent: hold.spent === undefined ? undefined : parsePath(hold.spent),
    on: hold.on && parseJoin(hold.on),
  };
}
