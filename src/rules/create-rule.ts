import type { Level, Rule, Severity } from "../contract/rule.ts";
import type { Failure } from "../engine/checks/failure.ts";
import type { RuleRun } from "../engine/checks/rule-run.ts";
import { type OneOrMany, toList } from "../values/collections.ts";
import { isAbsent } from "../values/json.ts";
import { type Path, type Position, parsePath, pointerOf, stepsOf } from "../values/path.ts";
import { optionMistakes } from "./option-names.ts";
import { type Condition, toPredicate } from "./predicates.ts";

export interface RuleOptions<S> {
  /** The default is "block", or "repair" for the rules that are repairs. */
  severity?: Severity;
  /** What a repair rule does when its fix does not settle the matter. The default is "block". */
  otherwise?: "block" | "escalate";
  /** The rule applies only where this is true. */
  when?: Condition<S>;
  /** Record what the rule would have done, and change nothing. */
  shadow?: boolean;
  owner?: string;
  /** A date after which the rule is reported as due for review. It keeps running. */
  expires?: string;
}

interface Kind extends Pick<Rule, "kind" | "guards" | "learns"> {
  level: Level;
  severity?: Severity;
  /** Its subject first: the path whose items it goes through. */
  reads?: Path[];
  mistakes?: (string | false | undefined)[];
}

/** Whether `when` is true at this position. */
export type Applies = (at: Position) => boolean;

const ALWAYS: Applies = () => true;

/** Whether each item of the subject gives the other path one field. */
const goesThrough = (subject: Path | undefined, other: Path): boolean =>
  other.lists.every((list) => subject?.lists.includes(list));

export function createRule<S>(
  id: string,
  options: RuleOptions<S>,
  kind: Kind,
  check: (run: RuleRun, applies: Applies) => void,
): Rule {
  const when = options.when && toPredicate(options.when);
  const paths = [...(kind.reads ?? []), ...(when?.paths ?? [])];
  const subject = kind.reads?.[0];
  const isPerItem = when?.subjects.some(({ lists }) => lists.length > 0);
  const stray = when?.subjects.find((path) => !goesThrough(subject, path));
  const strayList =
    stray &&
    `its \`when\` reads "${stray.text}", whose list the rule does not go through. Use \`rule.some\`, or \`where\` in a count.`;
  return {
    id,
    kind: kind.kind,
    level: paths.some(({ root }) => root === "refs") ? "L5" : kind.level,
    severity: options.severity ?? kind.severity ?? "block",
    otherwise: options.otherwise ?? "block",
    shadow: options.shadow ?? false,
    owner: options.owner,
    expires: options.expires,
    paths,
    mistakes: [...optionMistakes(kind.kind, options), strayList, ...(kind.mistakes ?? [])].filter(
      (mistake) => typeof mistake === "string",
    ),
    guards: kind.guards,
    learns: kind.learns,
    check(run: RuleRun) {
      if (when && isPerItem) check(run, (at) => when.test(run, at) === true);
      else if (!when || when.test(run, undefined)) check(run, ALWAYS);
    },
  };
}

/** A failure of one field. Its path and actual value are filled in. */
export type FieldFailure = Omit<Failure, "fix"> & { fixedValue?: unknown };

export type FieldTest = (value: unknown, run: RuleRun, at: Position, path: Path) => FieldFailure | undefined;

/** A rule that tests each field that its paths name. Fields with no value are passed over, unless `seesAbsent`. */
export function fieldRule<S>(
  id: string,
  subjects: OneOrMany<string>,
  options: RuleOptions<S>,
  kind: Kind & { seesAbsent?: boolean },
  test: FieldTest,
): Rule {
  const paths = toList(subjects).map(parsePath);
  const when = options.when && toPredicate(options.when);
  const linesUp = (path: Path): number => Number(when?.subjects.every((other) => goesThrough(path, other)) ?? 0);
  const reads = [...paths.toSorted((a, b) => linesUp(b) - linesUp(a)), ...(kind.reads ?? [])];
  return createRule(id, options, { ...kind, reads }, (run, applies) => {
    for (const path of paths) {
      for (const { value, at } of run.select(path)) {
        try {
          const failure = (kind.seesAbsent || !isAbsent(value)) && applies(at) && test(value, run, at, path);
          if (!failure) continue;
          const canFix = failure.fixedValue !== undefined && path.root === "value";
          const fix = canFix ? { steps: stepsOf(path, at), value: failure.fixedValue } : undefined;
          run.fail({ path: pointerOf(path, at), actual: value, ...failure, fix });
        } catch (error) {
          run.caught(error, pointerOf(path, at));
        }
      }
    }
  });
}
