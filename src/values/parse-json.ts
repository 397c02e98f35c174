import { Decimal, isDecimalText } from "./decimal.ts";
import { ExactNumber, getKey, type Json, setKey } from "./json.ts";
import { closingBracket, closingQuote } from "./json-text.ts";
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

/** A float holds any number that is written in this many characters without an exponent. */
const MAX_SAFE_NUMBER_LENGTH = 15;

/**
 * Parses JSON without losing anything, or returns undefined if the text is not JSON.
 * The native parser builds the value. It rounds long numbers and keeps the last of two equal keys, so an audit follows.
 */
export function parseJson(text: string, onFlaw: FlawListener, maxDepth: number = LIMITS.nesting): Json | undefined {
  let value: Json;
  try {
    value = JSON.parse(text);
  } catch {
    return undefined;
  }
  return new Audit(text, value, onFlaw, maxDepth).run();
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

/** A list or object that the audit is inside. */
interface Level {
  /** Its parsed value. Under a duplicate key the text and the value differ, so there may be none. */
  parsed: unknown;
  /** The keys met so far. Undefined for a list. */
  keys: Set<string> | undefined;
}

/** Walks well-formed text beside its parsed value: reports flaws, restores long numbers and cuts off what is too deep. */
class Audit {
  readonly #text: string;
  readonly #onFlaw: FlawListener;
  readonly #maxDepth: number;
  /** Holds the value as its only item, so that the root can be replaced like any child. */
  readonly #holder: Json[];
  readonly #outerLevels: Level[] = [];
  readonly #steps: Step[] = [];
  #level: Level;
  #expectsKey = false;

  constructor(text: string, value: Json, onFlaw: FlawListener, maxDepth: number) {
    this.#text = text;
    this.#onFlaw = onFlaw;
    this.#maxDepth = maxDepth;
    this.#holder = [value];
    this.#level = { parsed: this.#holder, keys: undefined };
  }

  run(): Json {
    let at = 0;
    while (at < this.#text.length) at = this.#readToken(at);
    return this.#holder[0] ?? null;
  }

  /** Each `read` method takes the index at which its token starts, and returns the index after it. */
  #readToken(start: number): number {
    const char = this.#text.charAt(start);
    if (char === '"') return this.#readString(start);
    if (char === "{" || char === "[") return this.#readOpeningBracket(start);
    if (isDigit(char) || char === "-") return this.#readNumber(start);
    if (char === ",") this.#moveToNextChild();
    if (char === "}" || char === "]") this.#leaveLevel();
    return start + 1;
  }

  #readString(start: number): number {
    const quote = closingQuote(this.#text, start);
    if (this.#expectsKey) {
      const written = this.#text.slice(start + 1, quote);
      this.#noteKey(written.includes("\\") ? JSON.parse(`"${written}"`) : written);
    }
    return quote + 1;
  }

  #readOpeningBracket(start: number): number {
    if (this.#steps.length >= this.#maxDepth) {
      this.#onFlaw("TOO_DEEP", this.#steps);
      this.#replaceChild(null);
      return closingBracket(this.#text, start) + 1;
    }
    this.#enterLevel(this.#text[start] === "[");
    return start + 1;
  }

  #readNumber(start: number): number {
    let end = start + 1;
    let hasExponent = false;
    for (; end < this.#text.length; end++) {
      const char = this.#text.charAt(end);
      if (char === "e" || char === "E") hasExponent = true;
      else if (!isDigit(char) && char !== "." && char !== "+" && char !== "-") break;
    }
    if (hasExponent || end - start > MAX_SAFE_NUMBER_LENGTH) this.#checkNumber(this.#text.slice(start, end));
    return end;
  }

  #checkNumber(token: string): void {
    if (!isDecimalText(token)) this.#onFlaw("NUMBER_TOO_LARGE", this.#steps);
    else if (!fitsFloat(token)) this.#replaceChild(new ExactNumber(token));
  }

  #noteKey(key: string): void {
    this.#expectsKey = false;
    this.#step = key;
    if (this.#level.keys?.has(key)) this.#onFlaw("DUPLICATE_KEY", this.#steps);
    this.#level.keys?.add(key);
  }

  #enterLevel(isList: boolean): void {
    const child = getKey(this.#level.parsed, this.#step);
    const isSameKind = isList ? Array.isArray(child) : !Array.isArray(child);
    this.#outerLevels.push(this.#level);
    this.#level = { parsed: isSameKind ? child : undefined, keys: isList ? undefined : new Set() };
    this.#steps.push(0);
    this.#expectsKey = !isList;
  }

  #leaveLevel(): void {
    this.#level = this.#outerLevels.pop() as Level;
    this.#steps.pop();
    this.#expectsKey = false;
  }

  #moveToNextChild(): void {
    if (this.#level.keys) this.#expectsKey = true;
    else this.#step = Number(this.#step) + 1;
  }

  #replaceChild(replacement: Json): void {
    const { parsed } = this.#level;
    if (getKey(parsed, this.#step) !== undefined) setKey(parsed as object, this.#step, replacement);
  }

  /** The key or index of the child that is being read. */
  get #step(): Step {
    return this.#steps.at(-1) ?? 0;
  }

  set #step(step: Step) {
    this.#steps[this.#steps.length - 1] = step;
  }
}

const isDigit = (char: string): boolean => char >= "0" && char <= "9";

function fitsFloat(token: string): boolean {
  const float = String(Number(token));
  return float === token || Decimal.of(token).eq(float);
}
