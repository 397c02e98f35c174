import type { Contract, Mistakes } from "./contract.ts";
import { pathMistakes } from "./fields.ts";
import type { HoldPlan, OperationPlan } from "./operation-plan.ts";

const MAX_SHARDS = 256;

export function operationMistakes(contract: Contract, plan: OperationPlan): Mistakes {
  const { name, key, holds, shards } = plan;
  const holdPaths = holds.flatMap(({ owner, amount, against, spent, on }) => [
    owner,
    amount,
    against,
    spent,
    on?.from,
    on?.to,
  ]);
  return [
    ...pathMistakes(contract, "The operation", [...key, ...holdPaths]),
    typeof name !== "string" && "The operation needs a name.",
    key.length === 0 && "The operation's key needs at least one field.",
    key.some(({ root }) => root === "refs") && "The operation's key may only use the output and the context.",
    !(Number.isInteger(shards) && shards >= 1 && shards <= MAX_SHARDS) && `\`shards\` must be from 1 to ${MAX_SHARDS}.`,
    ...holds.flatMap((hold) => holdMistakes(contract, plan, hold)),
  ];
}

function holdMistakes(
  { references }: Contract,
  { key, shards }: OperationPlan,
  { owner, against, on }: HoldPlan,
): Mistakes {
  const hold = `The hold against "${against.text}"`;
  const reference = references.find(({ name }) => against.root === "refs" && name === against.steps[0]);
  const isCached = reference !== undefined && reference.recordSource.maxAgeMs > 0;
  const isInOtherShard = shards > 1 && owner.text !== key[0]?.text;
  return [
    against.root === "value" && `${hold}: a balance comes from a reference or the context.`,
    owner.lists.length > 0 && `${hold}: its owner must be one record, not a list.`,
    against.lists.length > 0 && !on && `${hold} needs \`on\`, to pair each amount with its balance.`,
    isInOtherShard &&
      `${hold} must be stored with its claim: start the key with "${owner.text}", or set \`shards: 1\`.`,
    isCached && `${hold}: a balance must be read fresh, so its source cannot have a \`maxAge\`.`,
  ];
}
