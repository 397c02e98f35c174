import { groupBy } from "../values/collections.ts";
import { NAME_PATTERN } from "../values/name.ts";
import { unknownChoice } from "../values/options.ts";
import type { Path } from "../values/path.ts";
import { parseTime } from "../values/time.ts";
import { type Contract, SCHEMA_REPAIRS } from "./contract.ts";
import { hasPath, isPrivate } from "./fields.ts";
import type { OperationPlan } from "./operation-plan.ts";

const BUILT_IN_RULES = ["response", "parse", "unwrap", "schema", "default", "references", "balance", "duplicate"];

/** What stops a contract from loading. */
export function mistakesIn(contract: Contract): string[] {
  const mistakes: string[] = [];
  const checkPaths = (owner: string, paths: (Path | undefined)[]): void => {
    for (const path of paths)
      if (path && !hasPath(contract, path))
        mistakes.push(
          `${owner}: there is no field "${path.text}"${path.root === "context" ? " in the `context` schema" : ""}.`,
        );
  };
  if (!NAME_PATTERN.test(contract.name)) mistakes.push('The name must be letters, digits, "-" and "_".');
  if (!Number.isSafeInteger(contract.version) || contract.version < 1)
    mistakes.push("The version must be 1, 2, 3, ...");

  mistakes.push(...contract.repairs.flatMap((repair) => unknownChoice("A repair", repair, SCHEMA_REPAIRS) || []));

  for (const [id, rules] of groupBy(contract.rules, (rule) => rule.id)) {
    if (rules.length > 1) mistakes.push(`Rule "${id}" is defined ${rules.length} times.`);
    if (!NAME_PATTERN.test(id)) mistakes.push(`Rule "${id}": an id must be letters, digits, "-" and "_".`);
    if (BUILT_IN_RULES.includes(id)) mistakes.push(`Rule "${id}": the id belongs to a built-in check.`);
  }
  for (const rule of contract.rules) {
    const owner = `Rule "${rule.id}"`;
    checkPaths(owner, rule.paths);
    mistakes.push(...rule.mistakes.map((mistake) => `${owner}: ${mistake}`));
    if (rule.expires && !parseTime(rule.expires)) mistakes.push(`${owner}: "${rule.expires}" is not a date.`);
    if (rule.learns && isPrivate(contract, rule.learns.path))
      mistakes.push(`${owner}: a private field has no history.`);
  }
  for (const { name, path } of contract.references) {
    checkPaths(`Reference "${name}"`, [path]);
    if (path.root === "refs") mistakes.push(`Reference "${name}": its id must come from the output or the context.`);
  }
  for (const option of ["private", "watch", "showInSamples"] as const) checkPaths(option, contract[option]);
  for (const path of [...contract.watch, ...contract.showInSamples]) {
    if (isPrivate(contract, path)) mistakes.push(`"${path.text}" is private, so it cannot be watched or sampled.`);
  }
  if (contract.operation) {
    const { key, holds } = contract.operation;
    checkPaths("The operation", [
      ...key,
      ...holds.flatMap((hold) => [hold.owner, hold.amount, hold.against, hold.spent, hold.on?.from, hold.on?.to]),
    ]);
    mistakes.push(...operationMistakes(contract.operation));
    for (const { against } of holds) {
      const isCached = contract.references.some(
        ({ name, source }) => against.root === "refs" && name === against.steps[0] && source.maxAgeMs > 0,
      );
      if (isCached)
        mistakes.push(
          `The hold against "${against.text}": a balance must be read fresh, so its source cannot have a \`maxAge\`.`,
        );
    }
  }
  return mistakes;
}

function operationMistakes({ name, key, holds, shards }: OperationPlan): string[] {
  const mistakes: string[] = [];
  if (typeof name !== "string") mistakes.push("The operation needs a name.");
  if (key.length === 0) mistakes.push("The operation's key needs at least one field.");
  if (key.some(({ root }) => root === "refs"))
    mistakes.push("The operation's key may only use the output and the context.");
  if (!Number.isInteger(shards) || shards < 1 || shards > 256) mistakes.push("`shards` must be from 1 to 256.");
  for (const { owner, against, on } of holds) {
    const hold = `The hold against "${against.text}"`;
    if (against.root === "value") mistakes.push(`${hold}: a balance comes from a reference or the context.`);
    if (owner.lists.length > 0) mistakes.push(`${hold}: its owner must be one record, not a list.`);
    if (against.lists.length > 0 && !on) mistakes.push(`${hold} needs \`on\`, to pair each amount with its balance.`);
    if (shards > 1 && owner.text !== key[0]?.text) {
      mistakes.push(`${hold} must be stored with its claim: start the key with "${owner.text}", or set \`shards: 1\`.`);
    }
  }
  return mistakes;
}
