import * as z from "zod";
import { REWRITTEN, spellingAt } from "../../schema/spelling.ts";
import { hashParts } from "../../values/hash.ts";
import type { Path } from "../../values/path.ts";
import type { Contract } from "../contract.ts";
import { ownName } from "../toolset.ts";
import type { HoldPlan, Identity, KeyField, OperationPlan } from "./plan.ts";
import { formerOwner } from "./plan.ts";

/** How the claims of one key, or the holds on one balance, are filed. What was filed in another shape cannot be found. */
export const storedShapeSchema = z.strictObject({
  id: z.string(),
  /** The same without the paths, which no key depends on. Contracts that share an operation agree in this. */
  layout: z.string(),
  contract: z.string(),
  /** Such as `key "refund"` or `balance "order.refundable"`. */
  subject: z.string(),
  shards: z.int(),
  /** Each field, with how it is spelt. */
  fields: z.array(z.string()),
});

export type StoredShape = z.infer<typeof storedShapeSchema>;

export interface Shapes {
  contract: string;
  /** What today's claims and holds are filed in. */
  current: StoredShape[];
  /** What the contract still looks in. */
  former: StoredShape[];
  forget: readonly string[];
  /** Whether the contract's own code rewrites a field of the key. */
  isRewritten: boolean;
}

const shapesByContract = new WeakMap<Contract, Shapes>();

export function shapesOf(contract: Contract): Shapes {
  const plan = contract.operation;
  if (!plan) return { contract: ownName(contract), current: [], former: [], forget: [], isRewritten: false };
  return shapesByContract.getOrInsertComputed(contract, () => {
    const current = [
      ...[plan.key, ...plan.also].map((identity) => keyShape(contract, plan, identity)),
      ...plan.holds.map((hold) => balanceShape(contract, plan, hold, plan.key)),
    ];
    const former = plan.formerly.flatMap((identity) => [
      keyShape(contract, plan, identity),
      ...plan.holds.map((hold) => balanceShape(contract, plan, hold, identity)),
    ]);
    const isCurrent = (shape: StoredShape): boolean => current.some(({ id }) => id === shape.id);
    return {
      contract: ownName(contract),
      current,
      former: former.filter((shape) => !isCurrent(shape)),
      forget: plan.forget,
      isRewritten: plan.key.fields.some((field) => spellingOfField(plan, field).includes(REWRITTEN)),
    };
  });
}

export const balanceSubject = (name: string): string => `balance "${name}"`;

const shortHash = (...parts: unknown[]): string => hashParts(...parts.map(String)).slice(0, 8);

function keyShape(
  contract: Contract,
  plan: OperationPlan,
  { name, shards, fields, pairsItems }: Identity,
): StoredShape {
  const subject = `key "${name}"`;
  const spellings = fields.map((field) => spellingOfField(plan, field));
  const described = fields.map(({ storedAs }, index) => `${storedAs} as ${spellings[index]}`);
  const layout = shortHash(subject, shards, pairsItems, ...spellings);
  return {
    id: shortHash(layout, ...described),
    layout,
    contract: ownName(contract),
    subject,
    shards,
    fields: described,
  };
}

function balanceShape(contract: Contract, plan: OperationPlan, hold: HoldPlan, identity: Identity): StoredShape {
  const subject = balanceSubject(hold.name);
  const fields = [`its owner as ${spellingOfField(plan, formerOwner(hold, identity))}`];
  if (hold.on) fields.push(`its items as ${spellingOfPath(contract, plan, hold.on.to)}`);
  const id = shortHash(subject, identity.shards, ...fields);
  return { id, layout: id, contract: ownName(contract), subject, shards: identity.shards, fields };
}

function spellingOfField({ schemas }: OperationPlan, { path, isLoose, formerSchema, recordSource }: KeyField): string {
  const own = spellingAt(schemas[path.root === "value" ? "value" : "context"] ?? {}, path.steps);
  const inSource = recordSource ? spellingAt(recordSource.schema, ["id"]) : "text";
  const today = [...new Set([own, inSource])].filter((spelling) => spelling !== "text").join(", then ") || "text";
  const spelling = formerSchema ? spellingAt(formerSchema, []) : today;
  return isLoose ? `loose ${spelling}` : spelling;
}

function spellingOfPath({ references }: Contract, { schemas }: OperationPlan, { root, steps }: Path): string {
  if (root !== "refs") return spellingAt(schemas[root === "value" ? root : "context"] ?? {}, steps);
  const [name, ...rest] = steps;
  return spellingAt(references.find((reference) => reference.name === name)?.recordSource.schema ?? {}, rest);
}
