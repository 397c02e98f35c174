import { isCurrencySign } from "./locales.ts";
import { toPlain, UNSPACED, unaccented } from "./plain-text.ts";

/**
 * The labels that tell a value's role from the roles that it is mistaken for. Only `labels` is needed.
 * Case, accents, punctuation and spacing do not matter.
 */
export interface Role {
  /** What the value is called: "total". */
  labels: readonly string[];
  /** Names that settle it when several values are so called: "grand total". */
  final?: readonly string[];
  /** Names that other values have too: "amount". They count for less. */
  vague?: readonly string[];
  /** What makes it something else, even beside a right label: "total savings". */
  not?: readonly string[];
  /** A sum before adjustments. It counts if nothing else does. */
  partial?: readonly string[];
  /** What is added to a sum on the way to the value: tax, shipping. */
  charges?: readonly string[];
  /** What is taken from it, or may go either way: discount, rounding. */
  adjustments?: readonly string[];
  /** Words that make a following charge part of the label: "total including tax". */
  including?: readonly string[];
  /** What was handed over, and what came back. Their difference is evidence for the value. */
  tendered?: readonly string[];
  change?: readonly string[];
  /** Headings after which sums are a breakdown and no longer the value: "tax summary". */
  breakdown?: readonly string[];
  /** The document records a payment already made: what was paid is evidence, and a balance of zero is not the value. */
  isReceipt?: boolean;
  /** A total also passes as it was printed before a rounding of at most this much. */
  cashRounding?: string;
}

export type LabelKind = Exclude<keyof Role, "isReceipt" | "cashRounding">;

const WORD = new RegExp(`[\\p{L}--[${UNSPACED}]]+|[${UNSPACED}]`, "gv");
const wordsOf = (text: string): string[] => unaccented(text).match(WORD) ?? [];
const LONGEST_PHRASE = 8;

const isFiller = (word: string): boolean =>
  word.length === 1 || isCurrencySign(word) || ["is", "of", "in", "de", "en", "us"].includes(word);

/** The word with each letter in turn replaced: by "?" for one that a scan misread, by "" for one that it lost. */
const misreadings = (word: string, mark = "?"): string[] =>
  [...word].map((_, at) => word.slice(0, at) + mark + word.slice(at + 1));

/** Tells which kind of label a piece of plain text is. */
export type LabelReader = (text: string) => LabelKind | undefined;

const readers = new WeakMap<Role, LabelReader>();

export function labelReader(role: Role): LabelReader {
  const reader = readers.get(role) ?? createReader(role);
  readers.set(role, reader);
  return reader;
}

function createReader(role: Role): LabelReader {
  // Phrases are filed without their spaces, so "sub total", "sub-total" and "subtotal" are one.
  const phrases = new Map<string, LabelKind>();
  const blurred = new Map<string, LabelKind>();
  for (const [kind, list] of Object.entries(role) as [LabelKind, unknown][]) {
    for (const phrase of Array.isArray(list) ? list : []) {
      const joined = wordsOf(toPlain(phrase)).join("");
      phrases.set(joined, kind);
      const isWorthGuessing =
        joined.length >= 5 && /^[a-z]+$/.test(joined) && ["labels", "final", "partial", "change"].includes(kind);
      if (isWorthGuessing)
        for (const form of [...misreadings(joined), ...misreadings(joined, "")]) blurred.set(form, kind);
    }
  }

  function kindsIn(words: string[], find: (joined: string) => LabelKind | undefined): LabelKind[] {
    const kinds: LabelKind[] = [];
    for (let at = 0; at < words.length; at++) {
      let joined = "";
      let longest: { kind: LabelKind; last: number } | undefined;
      for (let last = at; last < Math.min(words.length, at + LONGEST_PHRASE) && joined.length < 30; last++) {
        joined += words[last];
        const kind = find(joined);
        if (kind) longest = { kind, last };
      }
      if (longest) {
        kinds.push(longest.kind);
        at = longest.last;
      } else if (kinds.at(-1) === "labels" && !isFiller(words[at] ?? "")) {
        // A word that we do not know may make it something else, as in "total bonus".
        kinds[kinds.length - 1] = "vague";
      }
    }
    return kinds;
  }

  const exactly = (joined: string): LabelKind | undefined => phrases.get(joined);
  const roughly = (joined: string): LabelKind | undefined =>
    joined.length < 4 || joined.length > 12
      ? undefined
      : [joined, ...misreadings(joined)].map((form) => blurred.get(form)).find(Boolean);
  function read(text: string): LabelKind | undefined {
    const words = wordsOf(text.replace(/\(\d+ \p{L}+\)/u, ""));
    // "Total includes tax of" introduces the tax.
    if (words.findLast((word) => !isCurrencySign(word)) === "of" && kindsIn(words, exactly).includes("charges"))
      return "charges";
    const kind = summarise(kindsIn(words, exactly));
    const mayBeMisread =
      words.length <= 5 && (kind === undefined || kind === "vague" || kind === "charges" || kind === "labels");
    return (mayBeMisread && summarise(kindsIn(words, (joined) => exactly(joined) ?? roughly(joined)))) || kind;
  }

  return (text) => {
    // In "items 3 total", the count closes one label and another begins.
    const last = read(/\s?\d+\s(?!\s*%)(\D*)$/.exec(text)?.[1] ?? "");
    return last && ["labels", "final", "vague", "partial", "change"].includes(last) ? last : read(text);
  };
}

/** The one kind that a label's phrases add up to. */
function summarise(kinds: LabelKind[]): LabelKind | undefined {
  const has = (kind: LabelKind): boolean => kinds.includes(kind);
  for (const kind of ["breakdown", "change", "not", "partial"] as const) if (has(kind)) return kind;
  const adjustment = kinds.findIndex((kind) => kind === "charges" || kind === "adjustments");
  const name = kinds.findIndex(
    (kind) => kind === "labels" || kind === "final" || kind === "vague" || kind === "tendered",
  );
  // "Tax payable" and "total tax" are tax. "Total including tax" and "amount due, tax 19%" are not.
  const onlyComments = name !== -1 && name < adjustment && (has("including") || kinds[name] === "final");
  if (adjustment !== -1 && !onlyComments) return has("adjustments") ? "adjustments" : "charges";
  const kind = (["final", "tendered", "labels", "vague"] as const).find(has);
  return kind === "vague" && onlyComments ? "labels" : kind;
}
