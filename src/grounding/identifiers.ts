import type { SourceText } from "../engine/source-text.ts";
import { canonicalIdentifier } from "../values/identifier.ts";
import { acrossFrom } from "./columns.ts";
import { anyOf, plainText, toPlain, UNSPACED } from "./plain-text.ts";
import { firstIndexFrom, type Span } from "./span.ts";

const CHARACTER = `[[\\p{L}\\p{N}\\p{M}]--[${UNSPACED}]]`;
const TOKEN = new RegExp(`${CHARACTER}+(?:(?:[\\-\\/_]|(?<=\\d)[.,](?=\\d))${CHARACTER}+)*|[^\\s]`, "gv");

/** Bounds how many beginnings of a long id are looked up. */
const LONGEST_TOKEN = 200;

export interface IdentifierIndex {
  /** Where the id stands as a whole, whatever its case and spacing: INV-104 is not in INV-1042. */
  find(id: string, within?: Span): Span | undefined;
}

export function identifierIndex(source: SourceText): IdentifierIndex {
  const plain = source.read(plainText);
  // A token is only a position in these lists: an object for each would take fifty times the text.
  const [starts, ends]: [number[], number[]] = [[], []];
  for (const { 0: raw, index } of plain.matchAll(TOKEN)) {
    starts.push(index);
    ends.push(index + raw.length);
  }
  const textOf = (token: number): string => canonicalIdentifier(plain.slice(starts[token], ends[token]).toUpperCase());

  const firstWithText = new Map<string, number>();
  const nextAlike = new Int32Array(starts.length);
  for (let token = starts.length - 1; token >= 0; token--) {
    const text = textOf(token);
    nextAlike[token] = firstWithText.get(text) ?? -1;
    firstWithText.set(text, token);
  }

  /** Digits continue across a space only in short groups, as in an IBAN or a SIRET. Otherwise they are the next number. */
  function continues(token: number): boolean {
    if (token + 1 === starts.length || /[\r\n]/.test(plain.slice(ends[token], starts[token + 1]))) return false;
    const [left, right] = [textOf(token), textOf(token + 1)];
    return !/\d$/.test(left) || !/^\d/.test(right) || (left.length <= 4 && right.length <= 5);
  }

  function spell(id: string, first: number): Span | undefined {
    for (let token = first, length = 0; ; token++) {
      const text = textOf(token);
      if (!id.startsWith(text, length)) return undefined;
      length += text.length;
      if (length === id.length) return { start: starts[first] ?? 0, end: ends[token] ?? 0 };
      if (!continues(token)) return undefined;
    }
  }

  function* tokensThatBegin(id: string): Iterable<number> {
    for (let length = Math.min(id.length, LONGEST_TOKEN); length > 0; length--) {
      const first = firstWithText.get(length === LONGEST_TOKEN ? id : id.slice(0, length)) ?? -1;
      for (let token = first; token !== -1; token = nextAlike[token] ?? -1) yield token;
    }
  }

  function* tokensInside({ start, end }: Span): Iterable<number> {
    for (let token = firstIndexFrom(starts, (each) => each, start); (ends[token] ?? Infinity) <= end; token++)
      yield token;
  }

  function find(text: string, within?: Span): Span | undefined {
    const id = canonicalIdentifier(text);
    for (const first of within ? tokensInside(within) : tokensThatBegin(id)) {
      const span = spell(id, first);
      if (span && span.end <= (within?.end ?? Infinity)) return span;
    }
    return undefined;
  }
  return { find };
}

const NUMBER_WORD = "(?:number|nummer|numéro|número|num|no|nr|n°|nº|id|ref|号码|编号|号)(?![a-z])";
const ID = "[a-z/_-]{0,20}\\d[\\w/-]{0,60}";
const NOT_A_DATE_OR_AMOUNT = "(?!\\d{1,4}[./-]\\d\\d?[./-]\\d{2,4}(?!\\d)|[\\d,.]+[.,]\\d\\d(?!\\d)|\\d+ of \\d)";

/** Gives a reader for the ids that follow one of these labels, as in "Invoice no. B-2210", or stand under it. */
export function labelledIdentifiers(labels: readonly string[]): (source: SourceText) => Span[] {
  const name = `(?<![a-z-])(?:${anyOf(labels.map(toPlain))})`;
  const label = `${name}(?:[ -]?${NUMBER_WORD}[.:#\\s]{0,12}|[ :#]{1,12})`;
  const pattern = new RegExp(
    `${label}${NOT_A_DATE_OR_AMOUNT}((?:(?!for|of|on|to|vom|du|de|del)[a-z]{1,3} )?${ID})`,
    "g",
  );
  const heading = new RegExp(`${name}[ -]?(?:${NUMBER_WORD}|#)[.:]?(?=  |\\s?[\\t|\\r\\n])`, "g");
  const isId = new RegExp(`^${NOT_A_DATE_OR_AMOUNT}${ID}$`);
  return (source) => {
    const plain = source.read(plainText);
    const below = [...plain.matchAll(heading)].flatMap(({ index }) => {
      const cell = acrossFrom(plain, index, 1);
      return cell && isId.test(plain.slice(cell.start, cell.end)) ? { cell, label: index } : [];
    });
    // The last heading of a line is followed by the first value of the next, which is not its own.
    const headings = new Set(below.map(({ label }) => label));
    const beside = [...plain.matchAll(pattern)]
      .filter(({ index }) => !headings.has(index))
      .map(({ 0: whole, 1: id = "", index }) => ({
        start: index + whole.length - id.length,
        end: index + whole.length,
      }));
    return [...beside, ...below.map(({ cell }) => cell)];
  };
}
