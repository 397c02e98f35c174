import { stringEnd } from "./parse-json.ts";

export type Wrapper = "think block" | "code fence" | "prose";
export type UnwrapProblem = "NO_JSON" | "CUT_OFF" | "INVALID_JSON" | "SEVERAL_VALUES";
export type Unwrapped = { json: string; wrappers: Wrapper[] } | { problem: UnwrapProblem };

interface Span {
  start: number;
  end: number;
}

const FENCE = /`{3,}|~{3,}/g;
/** Brackets that are plainly prose: [a link], {name}. */
const BRACKETED_WORDS = /[[{](?!true|false|null|NaN|Infinity|True|False|None)\p{L}[\p{L}\p{N} ._/-]{0,200}[\]}]/uy;

/**
 * Finds the one JSON object or array in a text that is not JSON as a whole.
 * Only outermost brackets count, so a whole object inside a cut-off one is never taken for the answer.
 */
export function unwrap(text: string): Unwrapped {
  const landmark = /[[\]{}]|<(\/?)(think(?:ing)?)>/gi;
  let candidates: Span[] = [];
  let answerStart = 0;
  let hasSeenTag = false;
  let hasStrayBracket = false;

  for (let match = landmark.exec(text); match; match = landmark.exec(text)) {
    const [token, slash, tag] = match;
    if (tag) {
      const close = slash ? match : findFrom(new RegExp(`</${tag}>`, "gi"), text, match.index);
      if (!close) return { problem: "CUT_OFF" };
      landmark.lastIndex = close.index + close[0].length;
      // Some models leave out the opening tag; then all before the closing one is reasoning.
      const isLeading = !hasSeenTag && (slash || text.slice(0, match.index).trim() === "");
      if (isLeading) [candidates, answerStart, hasStrayBracket] = [[], landmark.lastIndex, false];
      hasSeenTag = true;
    } else if (token === "]" || token === "}") {
      hasStrayBracket = true;
    } else if (findFrom(BRACKETED_WORDS, text, match.index)) {
      landmark.lastIndex = BRACKETED_WORDS.lastIndex;
    } else {
      const end = balancedEnd(text, match.index);
      if (end === undefined) return { problem: "CUT_OFF" };
      candidates.push({ start: match.index, end });
      landmark.lastIndex = end;
    }
  }

  const [only] = candidates;
  if (hasStrayBracket) return { problem: "INVALID_JSON" };
  if (!only) return { problem: "NO_JSON" };
  if (candidates.length > 1) return { problem: "SEVERAL_VALUES" };
  const json = text.slice(only.start, only.end);
  return describe(text.slice(answerStart, only.start), json, text.slice(only.end), answerStart > 0);
}

function findFrom(pattern: RegExp, text: string, start: number): RegExpExecArray | null {
  pattern.lastIndex = start;
  return pattern.exec(text);
}

function balancedEnd(text: string, start: number): number | undefined {
  let depth = 0;
  for (let at = start; at < text.length; at++) {
    const char = text[at];
    if (char === '"') at = stringEnd(text, at);
    else if (char === "{" || char === "[") depth++;
    else if ((char === "}" || char === "]") && --depth === 0) return at + 1;
  }
  return undefined;
}

function describe(before: string, json: string, after: string, followsThought: boolean): Unwrapped {
  const [head, tail] = [before.trim(), after.trim()];
  const fences = (text: string): number => text.match(FENCE)?.length ?? 0;
  if ((fences(head) + fences(tail)) % 2 === 1) return { problem: "CUT_OFF" };
  // Bits of JSON beside the value mean that it is a fragment of something larger.
  if (/^,\s*(?:"|$|[-\d])/.test(tail) || /(?:^|,\s*)"[^"]*"\s*:$/.test(head.slice(-200))) {
    return { problem: "INVALID_JSON" };
  }
  const isFenced = fences(head) % 2 === 1;
  const isBare = isFenced
    ? /^(?:`{3,}|~{3,}) ?[\w-]*$/.test(head) && /^(?:`{3,}|~{3,})$/.test(tail)
    : head === "" && tail === "";
  const standsAlone =
    isFenced || head === "" || head.endsWith(":") || before.slice(before.trimEnd().length).includes("\n");
  const isFootnoteMark = !isBare && /^\[[\d\s,]{0,12}\]$/.test(json) && !standsAlone;
  if (isFootnoteMark) return { problem: "NO_JSON" };

  const wrappers: Wrapper[] = [];
  if (followsThought) wrappers.push("think block");
  if (isFenced) wrappers.push("code fence");
  if (!isBare) wrappers.push("prose");
  return { json, wrappers };
}
