// One invented document in each format that a source can have.
import type { PositionedText, SourceSpan } from "../../../src/index.ts";
import { pick, type Random } from "../../lib/traffic.ts";
import type { Block } from "./sheet.ts";

const GAP = 3;
const SIDE_NOTES = ["Ring the bell twice", "Delivery before 5pm", "Thank you", "Payment terms apply", "", ""];

interface Placed {
  text: string;
  column: number;
}

/** Each block's first column is set to the left, and its others to the right. */
function layOut(blocks: Block[]): Placed[][] {
  return blocks.flatMap((rows) => {
    const widthOf = (index: number): number => Math.max(...rows.map((row) => row[index]?.length ?? 0));
    return rows.map((row) => {
      let edge = -GAP;
      return row.map((text, index) => {
        edge += GAP + widthOf(index);
        return { text, column: index === 0 ? 0 : edge - text.length };
      });
    });
  });
}

const lineOf = (cells: Placed[]): string => cells.reduce((line, { text, column }) => line.padEnd(column) + text, "");
const escaped = (text: string): string =>
  text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll("\u00a0", "&nbsp;");

function asMarkdown(rows: Block): string {
  if (rows.every(({ length }) => length === 1)) {
    return rows.map(([text = ""]) => text.replace(/[#$_]/g, "\\$&")).join("\n\n");
  }
  const [first = "", ...rest] = rows.map((row) => `| ${row.join(" | ")} |`);
  return [first, `|${"---|".repeat(rows[0]?.length ?? 1)}`, ...rest].join("\n");
}

function asHtml(rows: Block): string {
  if (rows.every(({ length }) => length === 1)) {
    return `<p>${rows.map(([text = ""]) => escaped(text)).join("<br>")}</p>`;
  }
  const cells = (row: string[]): string => row.map((text) => `\n    <td><span>${escaped(text)}</span></td>`).join("");
  return `<table>${rows.map((row) => `\n  <tr>${cells(row)}</tr>`).join("")}</table>`;
}

/** A box for each cell, slightly tilted and in no order. */
function asBoxes(blocks: Block[], random: Random): PositionedText {
  const lines = layOut(blocks);
  const width = Math.max(...lines.map((cells) => lineOf(cells).length)) + 2;
  const pitch = 1 / (lines.length + 2);
  const tilt = (random() - 0.5) * 0.6 * pitch;
  const spans = lines.flatMap((cells, row) =>
    cells.map(({ text, column }): SourceSpan => {
      const left = column / width;
      const right = (column + text.length) / width;
      const top = (row + 1) * pitch + (tilt * (left + right)) / 2;
      return { text, page: 1, box: [left, top, right, top + 0.7 * pitch] };
    }),
  );
  const keyed = spans.map((span) => ({ span, key: random() }));
  return { spans: keyed.sort((a, b) => a.key - b.key).map(({ span }) => span) };
}

type Format = (blocks: Block[], random: Random) => string | PositionedText;

/** These keep the layout, and so must give one verdict. */
export const FORMATS = {
  text: (blocks) => layOut(blocks).map(lineOf).join("\n"),
  markdown: (blocks) => blocks.map(asMarkdown).join("\n\n"),
  html: (blocks) => `<html><head><title>Total 1.00</title></head><body>${blocks.map(asHtml).join("\n")}</body></html>`,
  boxes: asBoxes,
  "side column": (blocks, random) =>
    layOut(blocks)
      .map((cells) => pick(random, SIDE_NOTES).padEnd(26) + lineOf(cells))
      .join("\n"),
} satisfies Record<string, Format>;

/** These lose some of it, as scanners and PDF readers do. */
export const LOSSY_FORMATS = {
  "single spaces": (blocks) =>
    blocks
      .flat()
      .map((row) => row.join(" "))
      .join("\n"),
  "a line for each cell": (blocks, random) => {
    // An amount that stands a little higher than its label is listed before it.
    const share = pick(random, [0, 0.15, 0.4]);
    return blocks
      .flat()
      .flatMap((row) => (row.length === 2 && random() < share ? row.toReversed() : row))
      .join("\n");
  },
  "column by column": (blocks) =>
    blocks.flatMap((rows) => (rows[0] ?? []).flatMap((_, at) => rows.map((row) => row[at] ?? ""))).join("\n"),
} satisfies Record<string, Format>;
