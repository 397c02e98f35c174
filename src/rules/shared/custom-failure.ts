import { isObject } from "../../values/json.ts";
import type { FieldFailure } from "../each-field.ts";
import type { Say } from "../kind.ts";

/** What a user's own function returns for a value that is wrong. */
export interface CustomFailure {
  message: string;
  /** The default is CHECK_FAILED. It reaches statistics, so keep data out of it. */
  code?: string;
  expected?: unknown;
  actual?: unknown;
  /** What the field should be set to, for a rule of severity "repair". */
  fixedValue?: unknown;
}

export interface PlacedFailure extends CustomFailure {
  /** A JSON Pointer. */
  path?: "" | `/${string}`;
}

export const CUSTOM_MESSAGES = { failed: { code: "CHECK_FAILED", text: "The check failed." } };

const CODE = /^[A-Z][A-Z\d_]{0,63}$/;

export function failureFrom(
  result: boolean | PlacedFailure,
  say: Say<keyof typeof CUSTOM_MESSAGES>,
): FieldFailure | undefined {
  if (result === true) return undefined;
  const usual = { ...say("failed"), expected: true };
  if (result === false) return usual;
  // A promise or a forgotten `return` must not be read as a pass.
  if (!isObject(result) || typeof result.message !== "string") {
    throw new TypeError("A check must return a boolean or a failure.");
  }
  return { ...usual, ...result, code: result.code && CODE.test(result.code) ? result.code : usual.code };
}
