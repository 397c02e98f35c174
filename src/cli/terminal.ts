import { styleText } from "node:util";
import { stringifyJson } from "../values/json.ts";

/** Text from files and models may hold escape codes, which a terminal would obey. */
export function printable(text: string): string {
  return text.replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, (char) =>
    char === "\n" ? char : `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

export function print(text = ""): void {
  process.stdout.write(`${printable(text)}\n`);
}

export function warn(text: string): void {
  process.stderr.write(`${printable(text)}\n`);
}

export function printJson(value: unknown): void {
  print(stringifyJson(value));
}

export function printHeadline(word: string, isGood: boolean, rest: string): void {
  const styled =
    process.stdout.isTTY && process.stdout.hasColors() ? styleText(["bold", isGood ? "green" : "red"], word) : word;
  process.stdout.write(`${styled} ${printable(rest)}\n`);
}

/** The first row is the header. Columns of figures are aligned right. */
export function printTable(rows: (string | number)[][]): void {
  if (rows.length < 2) return;
  const cells = rows.map((row) => row.map((cell) => printable(String(cell)).replaceAll("\n", " ")));
  const columns = (cells[0] ?? []).map((_, column) => ({
    width: cells.reduce((widest, row) => Math.max(widest, row[column]?.length ?? 0), 0),
    isFigure: column > 0 && cells.slice(1).every((row) => /^[-\d]|^$/.test(row[column] ?? "")),
  }));
  for (const row of cells) {
    const padded = columns.map(({ width, isFigure }, column) => {
      const cell = row[column] ?? "";
      return isFigure ? cell.padStart(width) : cell.padEnd(width);
    });
    print(padded.join("  ").trimEnd());
  }
  print();
}

export const percent = (share: number): string => `${(100 * share).toFixed(2)}%`;
export const ratio = (part: number, whole: number): string =>
  whole === 0 ? "-" : `${part}/${whole} ${percent(part / whole).padStart(7)}`;

const BAR_WIDTH = 30;
const REDRAW_MS = 100;

function replaceLine(text: string): void {
  if (process.stderr.isTTY) process.stderr.write(`\r\u001b[K${text}`);
}

/** A bar on standard error, if that is a terminal. */
export function progressBar(
  label: string,
  totalBytes: number | undefined,
): { advance(bytes: number): void; finish(): void } {
  let doneBytes = 0;
  let drawnAtMs = 0;
  return {
    advance(bytes) {
      doneBytes += bytes;
      if (Date.now() - drawnAtMs < REDRAW_MS) return;
      drawnAtMs = Date.now();
      const share = totalBytes ? Math.min(1, doneBytes / totalBytes) : 0;
      const bar = "█".repeat(share * BAR_WIDTH).padEnd(BAR_WIDTH, "░");
      replaceLine(`${printable(label)} ${bar} ${(doneBytes / 1e6).toFixed(1)} MB`);
    },
    finish: () => replaceLine(""),
  };
}

/** Names each step of a long job on standard error. A terminal also sees how many items the step has done. */
export function progressSteps(): { advance(step: string): void; finish(): void } {
  let current: string | undefined;
  let done = 0;
  return {
    advance(step) {
      done = step === current ? done + 1 : 1;
      current = step;
      if (done === 1 && !process.stderr.isTTY) warn(`${step}...`);
      if (done % 100 === 1) replaceLine(`${step}: ${done}`);
    },
    finish: () => replaceLine(""),
  };
}
