import { textOfResult } from "../../providers/message-parts.ts";
import { getKey, isObject } from "../../values/json.ts";
import { parseJson } from "../../values/parse-json.ts";

/** Opens all that the model is told of a stopped call, so that it is known again in a later turn. */
export const NOT_RUN = "Error: this call was not run.";

/** SDKs put their own words, or JSON, around an error's message. */
const MAX_WRAPPING = 100;

export const wasStopped = (result: string): boolean => result.slice(0, MAX_WRAPPING + NOT_RUN.length).includes(NOT_RUN);

const FAILURE_WORD = new RegExp(
  `\\b(?:${[
    "\\w*error|\\w*exception|traceback|fail(?:ed|ure)|invalid|unknown|unable|cannot|could not|no such",
    "denied|refused|unauthori[sz]ed|forbidden|unavailable|time(?:d )?out|E(?:CONN|TIMEDOUT|NOTFOUND)\\w*",
  ].join("|")})\\b`,
  "i",
);
/** "No error", "error: none" and "failed attempts: 0". */
const NO_FAILURE = /\b(?:no|without|0) (?:error|failure)\b|\b(?:error|failed|failure)(?: \w+)?: (?:0|none|null)\b/gi;
const NOT_THERE = /\b(?:not.?found|does not exist)\b/i;
/** As Python prints a dict. */
const FALSE_FLAG = /^\{.*'(?:success|ok|found)': False/;

/** A failure is named in a result's first words. Further on, the same word is likely to be part of a record. */
function soundsLikeError(value: unknown): boolean {
  if (typeof value !== "string") return false;
  const start = value.slice(0, 200).replace(NO_FAILURE, "").trim();
  const firstWords = start.split(/\s+/, 6).join(" ");
  return FAILURE_WORD.test(firstWords) || NOT_THERE.test(start) || FALSE_FLAG.test(start);
}

const isEmpty = (value: unknown): boolean => !value || (Array.isArray(value) && value.length === 0);
const isErrorStatus = (value: unknown): boolean => typeof value === "number" && value >= 400 && value <= 599;

/** Keys in any case, and with or without underscores. */
function fieldsOf(result: unknown): Record<string, unknown> {
  const entries = isObject(result) ? Object.entries(result) : [];
  return Object.fromEntries(entries.map(([key, value]) => [key.toLowerCase().replaceAll("_", ""), value]));
}

/** By a flag or a code, which cannot be the wording of a record. */
export function declaresFailure(result: unknown): boolean {
  const { error, errors, iserror, success, ok, found, exists, status, statuscode } = fieldsOf(result);
  return (
    ![error, errors, iserror].every(isEmpty) ||
    [result, success, ok, found, exists].includes(false) ||
    [status, statuscode].some(isErrorStatus)
  );
}

export const WORDED_KEYS = ["status", "message", "detail"];

/** Most formats have no mark for a tool's error, so this goes by how tools word one. */
export function isErrorResult(result: unknown): boolean {
  const fields = fieldsOf(result);
  return declaresFailure(result) || [result, ...WORDED_KEYS.map((key) => fields[key])].some(soundsLikeError);
}

/** The same for what a tool has just returned, which may be text blocks that hold JSON. */
export function readsAsFailure(returned: unknown): boolean {
  const hasBlocks = Array.isArray(getKey(returned, "content"));
  const result = hasBlocks ? textOfResult(returned) : returned;
  return isErrorResult(typeof result === "string" ? (parseJson(result, () => {}) ?? result) : result);
}
