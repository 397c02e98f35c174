import { closingBracket } from "./json-text.ts";
import { closingMarkOf, isInUnknownMarker, REASONING_MARK } from "./reasoning-marks.ts";

export type Wrapper = "think block" | "code fence" | "prose";
export type UnwrapProblem = "NO_JSON" | "CUT_OFF" | "INVALID_JSON" | "SEVERAL_VALUES";
export type Unwrapped = { json: string; wrappers: Wrapper[] } | { problem: UnwrapProblem };

interface Span {
  start: number;
  end: number;
}

/** What a text holds after any leading reasoning. */
interface Scan {
  answerStart: number;
  /** The outermost pairs of brackets. */
  candidates: Span[];
  hasStrayBracket: boolean;
}

const BRACKET_OR_MARK = new RegExp(`(${REASONING_MARK})|[[\\]{}]`, "gi");
const FENCE = /`{3,}|~{3,}/g;
/** Brackets that are plainly prose: [a link], {name}, [/NOTE]. */
const BRACKETED_WORDS = /[[{](?!true|false|null|NaN|Infinity|True|False|None)\/?\p{L}[\p{L}\p{N} ._/-]{0,200}[\]}]/uy;

/**
 * Finds the one JSON object or array in a text that is not JSON as a whole.
 * Only outermost brackets count, so a whole object inside a cut-off one is never taken for the answer.
 */
export function unwrap(text: string): Unwrapped {
  const found = scan(text);
  if (!found) return { problem: "CUT_OFF" };
  const { answerStart, candidates, hasStrayBracket } = found;
  const [only] = candidates;
  if (hasStrayBracket) return { problem: "INVALID_JSON" };
  if (!only) return { problem: "NO_JSON" };
  if (candidates.length > 1) return { problem: "SEVERAL_VALUES" };
  const json = text.slice(only.start, only.end);
  return readSurroundings(text.slice(answerStart, only.start), json, text.slice(only.end), answerStart > 0);
}

/** Undefined if a bracket or a think tag is never closed. */
function scan(text: string): Scan | undefined {
  const bracketOrTag = new RegExp(BRACKET_OR_MARK);
  let found: Scan = { answerStart: 0, candidates: [], hasStrayBracket: false };
  let hasSeenTag = false;

  for (let match = bracketOrTag.exec(text); match; match = bracketOrTag.exec(text)) {
    const [token, mark] = match;
    if (mark) {
      const closingMark = closingMarkOf(mark);
      const isClosingTag = closingMark === undefined;
      const closingTag = closingMark ? findFrom(closingMark, text, match.index) : match;
      if (!closingTag) return undefined;
      const reasoningEnd = closingTag.index + closingTag[0].length;
      // Some models leave out the opening tag; then all before the closing one is reasoning.
      const isLeading = !hasSeenTag && (isClosingTag || text.slice(0, match.index).trim() === "");
      if (isLeading) found = { answerStart: reasoningEnd, candidates: [], hasStrayBracket: false };
      hasSeenTag = true;
      bracketOrTag.lastIndex = reasoningEnd;
    } else if (token === "]" || token === "}") {
      found.hasStrayBracket = true;
    } else if (findFrom(BRACKETED_WORDS, text, match.index)) {
      bracketOrTag.lastIndex = BRACKETED_WORDS.lastIndex;
    } else {
      const bracket = closingBracket(text, match.index);
      if (bracket === text.length) return undefined;
      found.candidates.push({ start: match.index, end: bracket + 1 });
      bracketOrTag.lastIndex = bracket + 1;
    }
  }
  return found;
}

function findFrom(pattern: RegExp, text: string, start: number): RegExpExecArray | null {
  pattern.lastIndex = start;
  return pattern.exec(text);
}

/** Names what is wrapped around the JSON, or says why that makes it no answer. */
function readSurroundings(before: string, json: string, after: string, followsReasoning: boolean): Unwrapped {
  const head = before.trim();
  const tail = after.trim();
  const hasUnclosedFence = (countFences(head) + countFences(tail)) % 2 === 1;
  if (hasUnclosedFence) return { problem: "CUT_OFF" };
  if (isFragment(head, tail)) return { problem: "INVALID_JSON" };

  if (isInUnknownMarker(head, tail)) return { problem: "NO_JSON" };

  const isFenced = countFences(head) % 2 === 1;
  if (!isFenced && isFootnoteMark(before, json)) return { problem: "NO_JSON" };
  const hasProse = isFenced ? !areOnlyFences(head, tail) : head !== "" || tail !== "";

  const wrappers: Wrapper[] = [];
  if (followsReasoning) wrappers.push("think block");
  if (isFenced) wrappers.push("code fence");
  if (hasProse) wrappers.push("prose");
  return { json, wrappers };
}

function countFences(text: string): number {
  return text.match(FENCE)?.length ?? 0;
}

function areOnlyFences(head: string, tail: string): boolean {
  return /^(?:`{3,}|~{3,}) ?[\w-]*$/.test(head) && /^(?:`{3,}|~{3,})$/.test(tail);
}

/** Bits of JSON beside the value mean that it is part of something larger. */
function isFragment(head: string, tail: string): boolean {
  const followsKey = /(?:^|,\s*)"[^"]*"\s*:$/.test(head.slice(-200));
  const precedesItem = /^,\s*(?:"|$|[-\d])/.test(tail);
  return followsKey || precedesItem;
}

/** A short list of numbers within a sentence: "as shown in [1, 2]". */
function isFootnoteMark(before: string, json: string): boolean {
  const head = before.trimEnd();
  const startsLine = head === "" || before.slice(head.length).includes("\n");
  return !startsLine && !head.endsWith(":") && /^\[[\d\s,]{0,12}\]$/.test(json);
}
