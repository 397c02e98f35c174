import { visit } from "jsonc-parser";
import { isDecimalText } from "../../values/decimal.ts";
import { ExactNumber, isAbsent } from "../../values/json.ts";
import { LIMITS } from "../../values/limits.ts";
import { FLAW_MESSAGES, type Flaw, parseJson } from "../../values/parse-json.ts";
import { findInJson, type Step, toPointer } from "../../values/pointer.ts";
import { unwrap } from "../../values/unwrap.ts";
import { type Issue, issueOf } from "../checks/issue.ts";
import type { Repair } from "../verdict/verdict.ts";

export type ParsedAnswer = { json: unknown; repairs: Repair[]; issue?: undefined } | { issue: Issue };

const FAULTS = {
  NO_ANSWER: { message: "The answer is empty.", actual: "nothing" },
  NO_JSON: { message: "The answer holds no JSON object or array.", actual: "text" },
  CUT_OFF: { message: "The answer stops before a bracket, fence or think block is closed.", actual: "cut-off text" },
  INVALID_JSON: { message: "The answer is not valid JSON.", actual: "malformed JSON" },
  SEVERAL_VALUES: { message: "The answer holds more than one JSON value.", actual: "several values" },
  PROSE: { message: "The answer has text around the JSON.", actual: "JSON in prose" },
  DUPLICATE_KEY: { message: FLAW_MESSAGES.DUPLICATE_KEY, actual: "a repeated key" },
  TOO_DEEP: { message: FLAW_MESSAGES.TOO_DEEP, actual: "deeper nesting" },
  NUMBER_TOO_LARGE: { message: FLAW_MESSAGES.NUMBER_TOO_LARGE, actual: "a larger number" },
} as const;

function fault(code: keyof typeof FAULTS, steps: readonly Step[] = []): { issue: Issue } {
  const { message, actual } = FAULTS[code];
  const path = toPointer(steps);
  return {
    issue: issueOf({ rule: "parse", level: "L1", code, path, message, expected: "one whole JSON value", actual }),
  };
}

/** V8 gives no place for its commonest error, so another parser is asked for it. */
function firstErrorIn(json: string): number | undefined {
  let first: number | undefined;
  const onError = (_code: unknown, offset: number): void => {
    first ??= offset;
  };
  try {
    visit(json, { onError }, { disallowComments: true });
  } catch {
    // Too deep for its stack.
  }
  return first;
}

function malformed(answer: string, json: string): ParsedAnswer {
  const parsed = fault("INVALID_JSON");
  const offset = firstErrorIn(json);
  if (!parsed.issue || offset === undefined) return parsed;
  const lines = answer.slice(0, answer.lastIndexOf(json) + offset).split("\n");
  const message = `The answer is not valid JSON at line ${lines.length}, column ${(lines.at(-1)?.length ?? 0) + 1}.`;
  return { issue: { ...parsed.issue, finding: { ...parsed.issue.finding, message } } };
}

/** Turns a model's text, or a value that was parsed on the way here, into exactly one JSON value. */
export function parseAnswer(
  content: unknown,
  flaw: Flaw | undefined,
  { allowProse }: { allowProse: boolean },
): ParsedAnswer {
  if (flaw) return fault(flaw.code, flaw.steps);
  if (isAbsent(content)) return fault("NO_ANSWER");
  if (typeof content !== "string") return inspect(content);
  const text = content.trim();
  if (text === "") return fault("NO_ANSWER");
  const whole = parseText(text, []);
  if (whole) return whole;

  const found = unwrap(text);
  if ("problem" in found) return fault(found.problem);
  // The wrapping itself is not quoted: it may repeat private fields.
  const repairs = found.wrappers.map((wrapper) => ({
    rule: "unwrap",
    path: "",
    before: `JSON with ${wrapper}`,
    after: "JSON",
  }));
  const inner = parseText(found.json, repairs) ?? malformed(content, found.json);
  if (inner.issue) return inner;
  return found.wrappers.includes("prose") && !allowProse ? fault("PROSE") : inner;
}

/** Undefined if the text is not JSON at all. */
export function parseText(text: string, repairs: Repair[]): ParsedAnswer | undefined {
  let first: { issue: Issue } | undefined;
  const json = parseJson(text, (code, steps) => {
    first ??= fault(code, steps);
  });
  return json === undefined ? undefined : (first ?? { json, repairs });
}

/** A value that arrives parsed is held to the same limits as text. */
function inspect(json: unknown): ParsedAnswer {
  let code: keyof typeof FAULTS | undefined;
  const steps = findInJson(json, (value, { length: depth }) => {
    code = faultOfValue(value, depth);
    return code !== undefined;
  });
  return code ? fault(code, steps) : { json, repairs: [] };
}

function faultOfValue(value: unknown, depth: number): keyof typeof FAULTS | undefined {
  switch (typeof value) {
    case "number":
      if (Number.isSafeInteger(value) || isDecimalText(String(value))) return undefined;
      return Number.isFinite(value) ? "NUMBER_TOO_LARGE" : "INVALID_JSON";
    case "object":
      return depth >= LIMITS.nesting && value !== null && !(value instanceof ExactNumber) ? "TOO_DEEP" : undefined;
    case "string":
    case "boolean":
    case "undefined":
      return undefined;
    default:
      return "INVALID_JSON";
  }
}
