import type { SourceText } from "../engine/source-text.ts";
import { upsert } from "../values/collections.ts";
import { canonicalIdentifier } from "../values/identifier.ts";
import { anyOf, plainText, toPlain, UNSPACED } from "./plain-text.ts";
import { inside, type Span } from "./span.ts";

const CHARACTER = `[[\\p{L}\\p{N}\\p{M}]--[${UNSPACED}]]`;
const TOKEN = new RegExp(`${CHARACTER}+(?:(?:[\\-\\/_]|(?<=\\d)[.,](?=\\d))${CHARACTER}+)*|[^\\s]`, "gv");

interface Token extends Span {
  text: string;
  index: number;
}

export interface IdentifierIndex {
  /** Where the id stands as a whole, whatever its case and spacing: INV-104 is not in INV-1042. */
  find(id: string, within?: Span): Span | undefined;
}

export function identifierIndex(source: SourceText): IdentifierIndex {
  const plain = source.read(plainText);
  const tokens: Token[] = [];
  const byText = new Map<string, Token[]>();
  for (const { 0: raw, index: start } of plain.matchAll(TOKEN)) {
    const token = {
      text: canonicalIdentifier(raw.toUpperCase()),
      start,
      end: start + raw.length,
      index: tokens.length,
    };
    tokens.push(token);
    upsert(byText, token.text, () => []).push(token);
  }

  /** Digits continue across a space only in short groups, as in an IBAN. Otherwise they are the next number. */
  const continues = (left: Token, right: Token): boolean =>
    !/[\r\n]/.test(plain.slice(left.end, right.start)) &&
    (!/\d$/.test(left.text) || !/^\d/.test(right.text) || (left.text.length <= 4 && right.text.length <= 4));

  function spell(id: string, first: Token): Span | undefined {
    let [token, length] = [first, 0];
    while (id.startsWith(token.text, length)) {
      length += token.text.length;
      const next = tokens[token.index + 1];
      if (length === id.length) return { start: first.start, end: token.end };
      if (!next || !continues(token, next)) break;
      token = next;
    }
    return undefined;
  }

  function find(text: string, within?: Span): Span | undefined {
    const id = canonicalIdentifier(text);
    const prefixes = Array.from({ length: Math.min(id.length, 200) }, (_, cut) => id.slice(0, id.length - cut));
    for (const starts of within ? [inside(tokens, within)] : prefixes.map((prefix) => byText.get(prefix) ?? [])) {
      for (const first of starts) {
        const span = spell(id, first);
        if (span && span.end <= (within?.end ?? Infinity)) return span;
      }
    }
    return undefined;
  }
  return { find };
}

const NUMBER_WORD = "(?:number|nummer|numéro|número|num|no|nr|n°|nº|id|ref|号码|编号|号)(?![a-z])";
const NOT_A_DATE_OR_AMOUNT = "(?!\\d{1,4}[./-]\\d\\d?[./-]\\d{2,4}(?!\\d)|[\\d,.]+[.,]\\d\\d(?!\\d)|\\d+ of \\d)";

/** Gives a reader for the ids that follow one of these labels, as in "Invoice no. B-2210". */
export function labelledIdentifiers(labels: readonly string[]): (source: SourceText) => Span[] {
  const label = `(?<![a-z-])(?:${anyOf(labels.map(toPlain))})(?:[ -]?${NUMBER_WORD}[.:#\\s]{0,12}|[ :#]{1,12})`;
  const pattern = new RegExp(
    `${label}${NOT_A_DATE_OR_AMOUNT}((?:(?!for|of|on|to|vom|du|de|del)[a-z]{1,3} )?[a-z/_-]{0,20}\\d[\\w/-]{0,60})`,
    "g",
  );
  return (source) =>
    [...source.read(plainText).matchAll(pattern)].map(({ 0: whole, 1: id = "", index }) => ({
      start: index + whole.length - id.length,
      end: index + whole.length,
    }));
}
