import type { Failure, Fix } from "../engine/checks/failure.ts";
import type { RuleRun } from "../engine/checks/rule-run.ts";
import type { OneOrMany } from "../values/collections.ts";
import { toList } from "../values/collections.ts";
import { isAbsent } from "../values/json.ts";
import type { Path, Position } from "../values/path.ts";
import { pointerOf, stepsOf } from "../values/path.ts";
import type { Check } from "./kind.ts";

/** A failure of one field. Its path and actual value are filled in. */
export type FieldFailure = Omit<Failure, "fix"> & { fixedValue?: unknown };

export type FieldTest = (value: unknown, run: RuleRun, at: Position, path: Path) => FieldFailure | undefined;

/** A check that tests each field that the paths name. Fields with no value are passed over, unless `seesAbsent`. */
export function eachField(subjects: OneOrMany<Path>, test: FieldTest, { seesAbsent = false } = {}): Check {
  const paths = toList(subjects);
  return (run, applies) => {
    for (const path of paths) {
      for (const { value, at } of run.select(path)) {
        if (isAbsent(value) && !seesAbsent) continue;
        try {
          const failure = applies(at) ? test(value, run, at, path) : undefined;
          if (failure)
            run.fail({ path: pointerOf(path, at), actual: value, ...failure, fix: fixOf(failure, path, at) });
        } catch (error) {
          run.caught(error, pointerOf(path, at));
        }
      }
    }
  };
}

function fixOf({ fixedValue }: FieldFailure, path: Path, at: Position): Fix | undefined {
  if (fixedValue === undefined || path.root !== "value") return undefined;
  return { steps: stepsOf(path, at), value: fixedValue };
}
