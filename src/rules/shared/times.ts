import type { RuleRun } from "../../engine/checks/rule-run.ts";
import type { OneOrMany } from "../../values/collections.ts";
import type { Path, Position } from "../../values/path.ts";
import type { Time } from "../../values/time.ts";
import { parseTime } from "../../values/time.ts";
import type { FieldFailure } from "../each-field.ts";
import { eachField } from "../each-field.ts";
import type { Check, Say } from "../kind.ts";
import type { Operand } from "../operands/operand.ts";
import { readOne } from "../operands/operand.ts";

export const TIME_MESSAGES = {
  notATime: { code: "INVALID_TIME", text: "The value is not a real date, or a time with its offset." },
  otherIsNotATime: { code: "INVALID_TIME", text: "{other} is not a real time." },
};

export const TIME_FORMS = "YYYY-MM-DD or YYYY-MM-DDThh:mm:ss±hh:mm";

type SayTime = Say<keyof typeof TIME_MESSAGES>;
type TimeTest = (time: Time, run: RuleRun, at: Position) => FieldFailure | undefined;

/** A check that tests each time that the paths name. A value that is no time fails. */
export function eachTime(paths: OneOrMany<Path>, say: SayTime, test: TimeTest): Check {
  return eachField(paths, (value, run, at) => {
    const time = parseTime(String(value));
    return time ? test(time, run, at) : { ...say("notATime"), expected: TIME_FORMS };
  });
}

type PairTest = (
  time: Time,
  otherTime: Time,
  otherText: unknown,
  run: RuleRun,
  at: Position,
) => FieldFailure | undefined;

/** The same against another time, which may be missing or malformed too. */
export function eachTimeAgainst(path: Path, other: Operand, say: SayTime, test: PairTest): Check {
  return eachTime(path, say, (time, run, at) => {
    const text = readOne(other, run, at);
    if (text === undefined) return undefined;
    const otherTime = parseTime(String(text));
    if (otherTime) return test(time, otherTime, text, run, at);
    return { ...say("otherIsNotATime", { other: other.label }), expected: TIME_FORMS, actual: text };
  });
}
