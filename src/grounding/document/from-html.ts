import { Parser } from "htmlparser2";
import { checkSourceLimit } from "../../engine/request/source-text.ts";
import { LIMITS } from "../../values/limits.ts";
import { type MarkedTable, TableBuilder } from "./marked-table.ts";
import { Reading } from "./reading.ts";

const names = (list: string): ReadonlySet<string> => new Set(list.split(" "));
const BLOCKS = names(
  "address article aside blockquote body caption center dd div dl dt fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hr html li main nav ol p pre section table tr ul",
);
const UNSEEN = names("script style template head");
const MARKUP =
  /<(?:!doctype html|(?:html|table|tr|td|th|br)(?:\s[^<>]{0,500})?\/?>|\/(?:p|div|span|b|i|u|a|em|strong|li|h[1-6]|td|th|pre|sup)>)/i;
const SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹";

const inSuperscript = (text: string): string => text.replace(/\d/g, (digit) => SUPERSCRIPTS.charAt(Number(digit)));

/** Markdown with HTML inside it counts too. */
export const isHtml = (text: string): boolean => MARKUP.test(text);

/** What a reader cannot see is no evidence. */
const isHidden = (name: string, attributes: Record<string, string>): boolean =>
  UNSEEN.has(name) || "hidden" in attributes || /display\s*:\s*none/i.test(attributes.style ?? "");

interface Element {
  name: string;
  isHidden: boolean;
  /** Outside every block, as in Markdown, and in `pre`. */
  keepsSpacing: boolean;
  isRaised: boolean;
}

const OUTSIDE: Element = { name: "", isHidden: false, keepsSpacing: true, isRaised: false };

/** Writes elements out as lines, with a tab between the cells of a row. */
class HtmlReader {
  readonly reading = new Reading();
  readonly tables: MarkedTable[] = [];
  readonly #elements: Element[] = [];
  readonly #builders: TableBuilder[] = [];
  /** What goes before the next text, if any follows. */
  #gap = "";
  #column = 0;
  #cellHasFigure = false;
  #isInPipeRow = false;

  get #element(): Element {
    return this.#elements.at(-1) ?? OUTSIDE;
  }

  open(name: string, attributes: Record<string, string>): void {
    const parent = this.#element;
    this.#elements.push({
      name,
      isHidden: parent.isHidden || isHidden(name, attributes),
      keepsSpacing: name === "pre" || (parent.keepsSpacing && !BLOCKS.has(name)),
      isRaised: parent.isRaised || name === "sup",
    });
    checkSourceLimit(this.#elements.length, "nested elements", LIMITS.elementNesting);
    if (this.#element.isHidden) return;
    if (name === "table") this.#builders.push(new TableBuilder());
    if (name === "tr") this.#builders.at(-1)?.startRow();
    if (name === "td" || name === "th") this.#startCell(attributes);
    else if (name === "table" || name === "tr") this.#endLine();
    else if (name === "br" || BLOCKS.has(name)) this.#breakText();
  }

  close(): void {
    const { name, isHidden } = this.#elements.pop() ?? OUTSIDE;
    if (isHidden) return;
    if (name === "td" || name === "th") this.#builders.at(-1)?.endCell();
    if (name === "table") this.#endTable();
    if (name === "table" || name === "tr") this.#endLine();
    else if (BLOCKS.has(name)) this.#breakText();
  }

  write(raw: string, from: number): void {
    const { isHidden, keepsSpacing } = this.#element;
    if (isHidden) return;
    if (keepsSpacing) {
      this.#add(raw, from);
      if (/[\n|]/.test(raw)) this.#isInPipeRow = raw.lastIndexOf("|") > raw.lastIndexOf("\n");
      return;
    }
    for (const { 0: run, index } of raw.matchAll(/[ \t\r\n\f]+|[^ \t\r\n\f]+(?: [^ \t\r\n\f]+){0,100}/g)) {
      if (/^[ \t\r\n\f]/.test(run)) this.#gap ||= " ";
      else this.#add(run, from + index);
    }
  }

  #add(raw: string, from: number): void {
    const { reading } = this;
    reading.separate(this.#gap);
    this.#gap = "";
    const start = reading.text.length;
    // A raised digit is a footnote or a power, and never part of the number before it.
    if (this.#element.isRaised && /^[\d(), ]+$/.test(raw)) reading.add(inSuperscript(raw), from);
    else reading.addResolved(raw, from);
    this.#cellHasFigure ||= /\d/.test(raw);
    this.#builders.at(-1)?.extendCell(start, reading.text.length);
  }

  #startCell({ colspan, rowspan }: Record<string, string>): void {
    const column = this.#builders.at(-1)?.startCell(Number(colspan), Number(rowspan)) ?? this.#column + 1;
    // A break at the end of the last cell must not part it from this one.
    if (column > 0 && this.#cellHasFigure) this.#gap = this.#gap.replace(/\n\t*$/, "");
    this.#gap += "\t".repeat(Math.max(0, column - this.#column));
    this.#column = column;
    this.#cellHasFigure = false;
  }

  /** In a cell, a wrapped label stays on its value's line. Only a value ends a line. */
  #breakText(): void {
    const isInCell = this.#builders.at(-1)?.isInCell;
    if (this.#isInPipeRow || (isInCell && !this.#cellHasFigure)) this.#gap ||= " ";
    else this.#gap = `\n${"\t".repeat(isInCell ? this.#column : 0)}`;
  }

  #endTable(): void {
    const builder = this.#builders.pop();
    const table = builder?.build();
    if (table) this.tables.push(table);
  }

  #endLine(): void {
    this.#gap = "\n";
    this.#column = 0;
    this.#cellHasFigure = false;
  }
}

export function readHtml(html: string): { reading: Reading; tables: MarkedTable[] } {
  const reader = new HtmlReader();
  const parser: Parser = new Parser(
    {
      onopentag: (name, attributes) => reader.open(name, attributes),
      onclosetag: () => reader.close(),
      ontext: (raw) => reader.write(raw, parser.endIndex + 1 - raw.length),
    },
    // The reading resolves entities itself, since it keeps their offsets.
    { decodeEntities: false },
  );
  parser.end(html);
  return { reading: reader.reading, tables: reader.tables.sort((a, b) => a.start - b.start) };
}
