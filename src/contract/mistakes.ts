import type { Shape } from "../schema/shape.ts";
import { LIMITS } from "../values/limits.ts";
import { NAME_PATTERN } from "../values/name.ts";
import { unknownChoice } from "../values/options.ts";
import { parseTime } from "../values/time.ts";
import type { Heading, Mistakes } from "./contract.ts";
import { type Contract, SCHEMA_REPAIRS } from "./contract.ts";
import { isPrivate, pathMistakes, shapeAt } from "./fields.ts";
import { operationMistakes } from "./operation/mistakes.ts";
import type { NamedReference } from "./reference.ts";
import type { Rule } from "./rule.ts";

const BUILT_IN_RULES = ["response", "parse", "unwrap", "schema", "default", "references", "balance", "duplicate"];

/** What stops a contract from loading. */
export function mistakesIn(contract: Contract): string[] {
  const { repairs, operation } = contract;
  const mistakes = [
    ...headingMistakes(contract),
    ...repairs.map((repair) => unknownChoice("A repair", repair, SCHEMA_REPAIRS)),
    ...ruleIdMistakes(contract.rules),
    ...contract.rules.flatMap((rule) => ruleMistakes(contract, rule)),
    ...contract.references.flatMap((reference) => referenceMistakes(contract, reference)),
    ...privacyMistakes(contract),
    ...subjectMistakes(contract),
    ...Object.entries(contract.parameters).map(
      ([name, { schema }]) =>
        !(NAME_PATTERN.test(name) && schema) &&
        `Parameter "${name}" needs a plain name, and a value made with \`parameter\`.`,
    ),
    ...(operation ? operationMistakes(contract, operation) : []),
  ];
  return mistakes.filter((mistake) => typeof mistake === "string");
}

export function headingMistakes({ name, version }: Pick<Heading, "name" | "version">): Mistakes {
  return [
    !NAME_PATTERN.test(name) && 'The name must be letters, digits, "-" and "_".',
    !(Number.isSafeInteger(version) && version >= 1) && "The version must be 1, 2, 3, ...",
  ];
}

function ruleIdMistakes(rules: Rule[]): Mistakes {
  return [...Map.groupBy(rules, ({ id }) => id)].flatMap(([id, { length: count }]) => [
    count > 1 && `Rule "${id}" is defined ${count} times.`,
    !NAME_PATTERN.test(id) && `Rule "${id}": an id must be letters, digits, "-" and "_".`,
    BUILT_IN_RULES.includes(id) && `Rule "${id}": the id belongs to a built-in check.`,
  ]);
}

function ruleMistakes(contract: Contract, { id, paths, mistakes, expires, learns }: Rule): Mistakes {
  const owner = `Rule "${id}"`;
  const isUndated = Boolean(expires) && !parseTime(String(expires));
  return [
    ...pathMistakes(contract, owner, paths),
    ...mistakes.map((mistake) => `${owner}: ${mistake}`),
    isUndated && `${owner}: "${expires}" is not a date.`,
    learns && isPrivate(contract, learns.path) && `${owner}: a private field has no history.`,
  ];
}

function referenceMistakes(contract: Contract, { name, path, round }: NamedReference): Mistakes {
  return [
    ...pathMistakes(contract, `Reference "${name}"`, [path]),
    path.root === "params" && `Reference "${name}": its id cannot come from a parameter.`,
    round > LIMITS.referenceRounds &&
      `Reference "${name}": references may follow each other ${LIMITS.referenceRounds} deep, and never in a circle.`,
  ];
}

function privacyMistakes(contract: Contract): Mistakes {
  const options = ["private", "watch", "showInSamples", "summary"] as const;
  const exposed = [...contract.watch, ...contract.showInSamples, ...contract.summary].filter((path) =>
    isPrivate(contract, path),
  );
  return [
    ...options.flatMap((option) => pathMistakes(contract, option, contract[option])),
    ...exposed.map(({ text }) => `"${text}" is private, so it cannot be watched, sampled or summarised.`),
  ];
}

const isGroup = (shape: Shape | undefined): boolean => Boolean(shape?.admits("object") || shape?.admits("array"));

function subjectMistakes(contract: Contract): Mistakes {
  const { subject } = contract;
  const isOneField =
    subject === undefined ||
    (subject.lists.length === 0 && subject.root !== "params" && !isGroup(shapeAt(contract, subject)));
  return [
    ...pathMistakes(contract, "subject", [subject]),
    !isOneField && "`subject` must be one field of the output, the context or a reference.",
  ];
}
