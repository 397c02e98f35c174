import * as z from "zod";
import { Shape } from "../schema/shape.ts";
import { groupBy, upsert } from "../values/collections.ts";
import { unknownChoice } from "../values/options.ts";
import type { Path } from "../values/path.ts";
import { endOf, parseTime } from "../values/time.ts";
import { type Contract, SCHEMA_REPAIRS } from "./contract.ts";
import type { OperationPlan } from "./operation.ts";
import { isPrivate } from "./privacy.ts";
import { NAME_PATTERN, type Source } from "./source.ts";

const RULE_SOFT_CAP = 50;
const BUILT_IN_RULES = ["response", "parse", "unwrap", "schema", "default", "references", "balance", "duplicate"];

const sourceShapes = new Map<Source, Shape>();

export function hasPath(contract: Contract, { root, steps }: Path): boolean {
  if (root === "value") return contract.schema.has(steps);
  if (root === "context") return steps[0] === "locale" || (contract.context?.has(steps) ?? false);
  const [name, ...rest] = steps;
  const reference = contract.references.find((each) => each.name === name);
  if (!reference) return false;
  const isList = reference.path.lists.length > 0;
  if (isList && typeof rest[0] === "string") return false;
  const { source } = reference;
  const shape = upsert(sourceShapes, source, () => Shape.of(z.toJSONSchema(source.schema, { unrepresentable: "any" })));
  return shape.has(isList ? rest.slice(1) : rest);
}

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

/** What is worth a look, and never switches a rule off. */
export function warningsFor(contract: Contract, nowMs: number): string[] {
  const warnings = contract.rules.flatMap(({ id, expires, owner }) => {
    const end = expires === undefined ? undefined : parseTime(expires);
    if (!end || endOf(end) >= nowMs) return [];
    return [
      `Rule "${id}" expired on ${expires} and still runs. ${owner ? `Ask ${owner} to renew or remove it.` : "Renew or remove it."}`,
    ];
  });
  const lists = contract.operation?.key.flatMap((path) => path.lists.slice(0, 1)) ?? [];
  if (new Set(lists).size < lists.length)
    warnings.push(
      "Two fields of the operation's key run through one list. Each is sorted by itself, so items that swap values count as a repeat.",
    );
  if (contract.rules.length > RULE_SOFT_CAP) {
    warnings.push(
      `${contract.rules.length} rules are more than the ${RULE_SOFT_CAP} that a team can keep in mind. All of them run.`,
    );
  }
  return warnings;
}
