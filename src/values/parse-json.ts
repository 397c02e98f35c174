import { Decimal, isDecimalText } from "./decimal.ts";
import { ExactNumber, getKey, type Json, setKey } from "./json.ts";
import { LIMITS } from "./limits.ts";
import type { Step } from "./pointer.ts";

export type FlawCode = "DUPLICATE_KEY" | "TOO_DEEP" | "NUMBER_TOO_LARGE";

/** Something in well-formed JSON that we refuse to interpret. */
export interface Flaw {
  code: FlawCode;
  steps: Step[];
}

export const FLAW_MESSAGES: Record<FlawCode, string> = {
  DUPLICATE_KEY: "The key occurs twice, so its value is ambiguous.",
  TOO_DEEP: `Values are nested deeper than the limit of ${LIMITS.nesting}.`,
  NUMBER_TOO_LARGE: `A number is past the limit of ${LIMITS.numberDigits} digits or an exponent of ${LIMITS.numberExponent}.`,
};

/** `steps` is only valid during the call. */
export type FlawListener = (code: FlawCode, steps: readonly Step[]) => void;

const [QUOTE, COMMA, COLON, BACKSLASH] = [34, 44, 58, 92];
const [OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = [91, 93, 123, 125];
const FLOAT_DIGITS = 15;

/**
 * Parses JSON without losing anything, or returns undefined if the text is not JSON.
 * The native parser builds the value. It rounds long numbers and keeps the last of two equal keys,
 * so a quick count tells whether either can have happened, and only then does the audit run.
 */
export function parseJson(text: string, onFlaw: FlawListener, maxDepth: number = LIMITS.nesting): Json | undefined {
  let value: Json;
  try {
    value = JSON.parse(text);
  } catch {
    return undefined;
  }
  const written = countWrittenKeys(text, maxDepth);
  return written !== undefined && written === countKeys(value) ? value : audit(text, value, onFlaw, maxDepth);
}

/** Parses JSON that must be flawless, such as a file or our own stored text. Throws a `SyntaxError` otherwise. */
export function parseJsonOrThrow(text: string): Json {
  const refuse: FlawListener = (code, steps) => {
    throw new SyntaxError(`${FLAW_MESSAGES[code]} (at /${steps.join("/")})`);
  };
  const value = parseJson(text, refuse, 2 * LIMITS.nesting);
  // The native parser's error says where the text goes wrong.
  return value === undefined ? JSON.parse(text) : value;
}

/** The index of the quote that closes the string opened at `start`, or the text's length if none does. */
export function stringEnd(text: string, start: number): number {
  for (let end = text.indexOf('"', start + 1); end !== -1; end = text.indexOf('"', end + 1)) {
    let before = end - 1;
    while (text.charCodeAt(before) === BACKSLASH) before--;
    if ((end - before) % 2 === 1) return end;
  }
  return text.length;
}

const isDigit = (char: number): boolean => char >= 48 && char <= 57;

/** Undefined if the text needs the audit whatever the count: too deep, or a number that may not fit a float. */
function countWrittenKeys(text: string, maxDepth: number): number | undefined {
  let keys = 0;
  let depth = 0;
  let digits = 0;
  for (let at = 0; at < text.length; at++) {
    const char = text.charCodeAt(at);
    if (isDigit(char) || char === 46) {
      if (++digits > FLOAT_DIGITS) return undefined;
      continue;
    }
    if (char === QUOTE) at = stringEnd(text, at);
    else if (char === COLON) keys++;
    else if (char === CLOSE_LIST || char === CLOSE_OBJECT) depth--;
    else if ((char === OPEN_LIST || char === OPEN_OBJECT) && ++depth > maxDepth) return undefined;
    else if (digits > 0 && (char === 101 || char === 69)) return undefined;
    digits = 0;
  }
  return keys;
}

function countKeys(value: unknown): number {
  if (typeof value !== "object" || value === null) return 0;
  let keys = 0;
  if (Array.isArray(value)) for (const item of value) keys += countKeys(item);
  else for (const key in value) keys += 1 + countKeys((value as Record<string, unknown>)[key]);
  return keys;
}

/** Walks the text beside the parsed value: reports flaws, restores long numbers and cuts off what is too deep. */
function audit(text: string, value: Json, onFlaw: FlawListener, maxDepth: number): Json {
  const root = [value];
  const steps: Step[] = [];
  const open: { container: unknown; keys: Set<string> | undefined }[] = [];
  const numberToken = /[-+.\deE]+/y;
  let expectsKey = false;
  let skippedDepth = 0;

  const container = (): unknown => (open.length > 0 ? open.at(-1)?.container : root);
  const step = (): Step => steps.at(-1) ?? 0;
  // Under a duplicate key the text and the value differ, so the place may not exist.
  const replace = (replacement: Json): void => {
    if (getKey(container(), step()) !== undefined) setKey(container() as object, step(), replacement);
  };

  for (let at = 0; at < text.length; at++) {
    const char = text.charCodeAt(at);
    const opens = char === OPEN_LIST || char === OPEN_OBJECT;
    const closes = char === CLOSE_LIST || char === CLOSE_OBJECT;
    if (char === QUOTE) {
      const start = at;
      at = stringEnd(text, at);
      if (!expectsKey) continue;
      expectsKey = false;
      const key: string = JSON.parse(text.slice(start, at + 1));
      const keys = open.at(-1)?.keys;
      steps[steps.length - 1] = key;
      if (keys?.has(key)) onFlaw("DUPLICATE_KEY", steps);
      keys?.add(key);
    } else if (skippedDepth > 0) {
      skippedDepth += Number(opens) - Number(closes);
    } else if (opens && open.length >= maxDepth) {
      onFlaw("TOO_DEEP", steps);
      replace(null);
      skippedDepth = 1;
    } else if (opens) {
      expectsKey = char === OPEN_OBJECT;
      const child = getKey(container(), step());
      const isSameKind = Array.isArray(child) !== expectsKey;
      open.push({ container: isSameKind ? child : undefined, keys: expectsKey ? new Set() : undefined });
      steps.push(0);
    } else if (closes) {
      expectsKey = false;
      open.pop();
      steps.pop();
    } else if (char === COMMA) {
      expectsKey = open.at(-1)?.keys !== undefined;
      if (!expectsKey) steps[steps.length - 1] = Number(step()) + 1;
    } else if (isDigit(char) || char === 45) {
      numberToken.lastIndex = at;
      const token = numberToken.exec(text)?.[0] ?? "0";
      at += token.length - 1;
      if (!isDecimalText(token)) onFlaw("NUMBER_TOO_LARGE", steps);
      else if (!fitsFloat(token)) replace(new ExactNumber(token));
    }
  }
  return root[0] ?? null;
}

function fitsFloat(token: string): boolean {
  const float = String(Number(token));
  return float === token || Decimal.of(token).eq(float);
}
