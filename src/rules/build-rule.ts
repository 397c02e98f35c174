import type { Rule } from "../contract/rule.ts";
import type { RuleRun } from "../engine/checks/rule-run.ts";
import { distinctBy } from "../values/collections.ts";
import { unknownOptions } from "../values/options.ts";
import type { Path } from "../values/path.ts";
import { asData } from "./as-data.ts";
import type { Applies, Check, Kind } from "./kind.ts";
import { COMMON_OPTIONS } from "./options/common.ts";
import { readOptions } from "./options/read-options.ts";
import type { Predicate } from "./predicates/predicate.ts";
import { describeRule, sayer } from "./wording.ts";

/** A kind's own options and the common ones in one object, as an author wrote them. */
export type GivenOptions = Record<string, unknown>;

const ALWAYS: Applies = () => true;

/** Makes a rule of a kind. What is wrong with its options goes into the rule's `mistakes`. */
export function buildRule(kindName: string, kind: Kind, id: string, given: GivenOptions): Rule {
  const options = readOptions(kind.options, given);
  const common = readOptions(COMMON_OPTIONS, given);
  const { severity, otherwise, message, shadow, owner, expires } = common.parsed;
  const isAuthorization = kindName === "authorize";
  const when = isAuthorization ? trueUnlessFalse(common.parsed.when) : common.parsed.when;

  const usable = options.isComplete ? kind : INCOMPLETE;
  const subjects = usable.subjects?.(options.parsed) ?? options.paths[kind.positional[0] ?? ""] ?? [];
  const paths = [
    subjects,
    ...Object.values(options.paths),
    usable.reads?.(options.parsed) ?? [],
    when?.paths ?? [],
  ].flat();
  const mistakes = [
    ...unknownOptions(given, [...Object.keys(kind.options), ...Object.keys(COMMON_OPTIONS)]),
    ...options.mistakes,
    ...common.mistakes,
    when && strayListMistake(when, subjects),
    ...(usable.mistakes?.(options.parsed) ?? []),
  ];

  return {
    id,
    kind: kindName,
    options: asData(given) as Rule["options"],
    description: describeRule(kind.description, options.words, when),
    message,
    level: paths.some(({ root }) => root === "refs") ? "L5" : kind.level,
    severity: isAuthorization ? "block" : (severity ?? kind.severity ?? "block"),
    otherwise,
    shadow,
    owner,
    expires,
    paths: distinctBy(paths, (path) => path.text),
    mistakes: mistakes.filter((mistake) => typeof mistake === "string"),
    ...usable.traits?.(options.parsed),
    check: onlyWhen(when, usable.createCheck(options.parsed, sayer(kind.messages, options.words))),
  };
}

/** Stands in for a kind when an option that it needs is missing. Its contract does not load. */
const INCOMPLETE: Pick<Kind, "subjects" | "reads" | "mistakes" | "traits" | "createCheck"> = {
  createCheck: () => () => {
    throw new TypeError("The rule lacks an option.");
  },
};

/** An output must not escape an authorization by leaving a field empty. */
function trueUnlessFalse(when: Predicate | undefined): Predicate | undefined {
  return when && { ...when, test: (run, at) => when.test(run, at) !== false };
}

function strayListMistake(when: Predicate, subjects: Path[]): string | undefined {
  const strayFor = (subject: Path | undefined): Path | undefined =>
    when.subjects.find((path) => !path.lists.every((list) => subject?.lists.includes(list)));
  const linesUp = subjects.some((subject) => !strayFor(subject));
  const stray = strayFor(subjects[0]);
  if (linesUp || !stray) return undefined;
  return `its \`when\` reads "${stray.text}", whose list the rule does not go through. Use \`rule.some\`, or \`where\` in a count.`;
}

function onlyWhen(when: Predicate | undefined, check: Check): (run: RuleRun) => void {
  if (!when) return (run) => check(run, ALWAYS);
  const isPerItem = when.subjects.some(({ lists }) => lists.length > 0);
  if (isPerItem) return (run) => check(run, (at) => when.test(run, at) === true);
  return (run) => {
    if (when.test(run, undefined)) check(run, ALWAYS);
  };
}
