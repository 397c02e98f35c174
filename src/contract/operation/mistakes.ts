import type { Path } from "../../values/path.ts";
import type { Contract, Mistakes } from "../contract.ts";
import { pathMistakes } from "../fields.ts";
import type { HoldPlan, Identity, OperationPlan } from "./plan.ts";

const MAX_SHARDS = 256;

export function operationMistakes(contract: Contract, plan: OperationPlan): Mistakes {
  const { name, key, also, similar, formerly, holds } = plan;
  const current = [key, ...also, ...similar];
  const keyPaths = [...current, ...formerly].flatMap(({ fields }) => fields.map(({ path }) => path));
  const hasFormerSchema = current.some(({ fields }) => fields.some(({ formerSchema }) => formerSchema));
  const mistakes = [
    ...pathMistakes(contract, "The operation", [...keyPaths, ...holds.flatMap(pathsOfHold)]),
    typeof name !== "string" && "The operation needs a name.",
    keyPaths.some(({ root }) => root === "refs" || root === "params") &&
      "The operation's key may only use the output and the context.",
    hasFormerSchema && "Only a field of a key in `formerly` has a `schema`.",
    also.some((each) => similar.some(({ name }) => name === each.name)) && "`also` and `similar` share a label.",
    ...[...current, ...formerly].flatMap(identityMistakes),
    ...[...also, ...similar].map((identity) => shardMistake(key, identity)),
    ...holds.flatMap((hold) => holdMistakes(contract, plan, hold)),
  ];
  return [...new Set(mistakes)];
}

function pathsOfHold({ owner, amount, against, spent, on, readAt, listedIn }: HoldPlan): (Path | undefined)[] {
  return [owner.path, amount, against, spent, on?.from, on?.to, readAt, listedIn];
}

function identityMistakes({ fields, shards }: Identity): Mistakes {
  return [
    fields.length === 0 && "The operation's key needs at least one field.",
    !(Number.isInteger(shards) && shards >= 1 && shards <= MAX_SHARDS) && `\`shards\` must be from 1 to ${MAX_SHARDS}.`,
    shards > 1 &&
      fields[0]?.isLoose &&
      "A key's first field picks its shard, so it can only be `loose` with `shards: 1`.",
  ];
}

/** Only one object can check two keys and take the claim in one step. */
function shardMistake(key: Identity, { name, shards, fields }: Identity): string | false {
  const first = key.fields[0]?.path.text;
  const isElsewhere = shards > 1 && fields[0]?.path.text !== first;
  return (
    isElsewhere && `The key "${name}" must be stored with its claim: start it with "${first}", or set \`shards: 1\`.`
  );
}

function holdMistakes({ references }: Contract, { key, shards }: OperationPlan, plan: HoldPlan): Mistakes {
  const { against, on, readAt, listedIn } = plan;
  const owner = plan.owner.path;
  const hold = `The hold against "${against.text}"`;
  const reference = references.find(({ name }) => against.root === "refs" && name === against.steps[0]);
  const isCached = reference !== undefined && reference.recordSource.maxAgeMs > 0;
  const isInOtherShard = shards > 1 && owner.text !== key.fields[0]?.path.text;
  const isListedWithFigure = listedIn?.root === against.root && (!reference || listedIn.steps[0] === reference.name);
  return [
    (against.root === "value" || against.root === "params") &&
      `${hold}: a balance comes from a reference or the context.`,
    owner.root === "refs" && `${hold}: its owner's id must stand in the output or the context.`,
    reference?.recordSource.results && `${hold}: a tool's result may be old, so it cannot be a balance.`,
    owner.lists.length > 0 && `${hold}: its owner must be one record, not a list.`,
    against.lists.length > 0 && !on && `${hold} needs \`on\`, to pair each amount with its balance.`,
    isInOtherShard &&
      `${hold} must be stored with its claim: start the key with "${owner.text}", or set \`shards: 1\`.`,
    isCached && `${hold}: a balance must be read fresh, so its source cannot have a \`maxAge\`.`,
    readAt &&
      (readAt.root !== "context" || against.root !== "context") &&
      `${hold}: \`readAt\` is a field of the context, for a balance in the context.`,
    listedIn && !isListedWithFigure && `${hold}: \`listedIn\` must come from the same record as the balance.`,
  ];
}
