import { isObject } from "../../values/json.ts";

/** Opens all that the model is told of a stopped call, so that it is known again in a later turn. */
export const NOT_RUN = "Error: this call was not run.";

/** SDKs put their own words, or JSON, around an error's message. */
const MAX_WRAPPING = 100;

export const wasStopped = (result: string): boolean => result.slice(0, MAX_WRAPPING + NOT_RUN.length).includes(NOT_RUN);

const ERROR_WORDS =
  /^\W*(?:\w*error|\w*exception|fail(?:ed|ure)|invalid|unknown|unable|cannot|could not|no such|traceback)\b|\b(?:not.?found|does not exist)\b/i;

const soundsLikeError = (value: unknown): boolean => typeof value === "string" && ERROR_WORDS.test(value.slice(0, 200));

const isEmpty = (value: unknown): boolean => !value || (Array.isArray(value) && value.length === 0);

/** Most formats have no mark for a tool's error, so this goes by how tools word one. */
export function isErrorResult(result: unknown): boolean {
  if (!isObject(result)) return soundsLikeError(result);
  const { error, errors, isError, is_error, success, ok, found, exists, status, message, detail } = result;
  return (
    ![error, errors, isError, is_error].every(isEmpty) ||
    [success, ok, found, exists].includes(false) ||
    [status, message, detail].some(soundsLikeError) ||
    (typeof status === "number" && status >= 400 && status <= 599)
  );
}
