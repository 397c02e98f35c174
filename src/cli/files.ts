import { createReadStream } from "node:fs";
import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import type { RecordsByKind } from "../engine/judge.ts";
import { isObject } from "../values/json.ts";
import { parseJsonOrThrow } from "../values/parse-json.ts";
import { Misuse } from "./misuse.ts";

const MAX_LINE_LENGTH = 16 * 1024 * 1024;
const CHUNK_BYTES = 256 * 1024;

export const nameOf = (path: string): string => (path === "-" ? "standard input" : path);

/** A file, or standard input for "-", as text. */
async function* chunksOf(path: string, onBytes?: (count: number) => void): AsyncIterable<string> {
  let decoder: TextDecoder | undefined;
  try {
    const stream = path === "-" ? process.stdin : createReadStream(path, { highWaterMark: CHUNK_BYTES });
    for await (const bytes of stream) {
      decoder ??= new TextDecoder(getBOMEncoding(bytes) ?? "utf-8", { fatal: true, ignoreBOM: false });
      onBytes?.(bytes.length);
      yield decoder.decode(bytes, { stream: true });
    }
    yield decoder?.decode() ?? "";
  } catch (error) {
    throw new Misuse(
      error instanceof TypeError
        ? `${nameOf(path)} is not UTF-8. Save it as UTF-8.`
        : `Cannot read ${nameOf(path)}: ${(error as Error).message}`,
    );
  }
}

export async function readText(path: string, maxBytes = Infinity): Promise<string> {
  let text = "";
  let bytes = 0;
  const countBytes = (count: number): void => {
    bytes += count;
  };
  for await (const chunk of chunksOf(path, countBytes)) {
    if (bytes > maxBytes) throw new Misuse(`${nameOf(path)} is past the limit of ${maxBytes / 1024 / 1024} MiB.`);
    text += chunk;
  }
  return text;
}

export interface Line {
  number: number;
  text: string;
}

function numberedLines(texts: string[], linesBefore: number): Line[] {
  return texts
    .map((text, index) => ({ number: linesBefore + index + 1, text: text.trim() }))
    .filter(({ text }) => text !== "");
}

/** The lines that are not blank, a chunk's worth at a time, whatever ends them. */
export async function* linesOf(path: string, onBytes?: (count: number) => void): AsyncIterable<Line[]> {
  let unfinished = "";
  let linesBefore = 0;
  let endedInReturn = false;
  for await (const chunk of chunksOf(path, onBytes)) {
    // A chunk may end between the two characters of "\r\n".
    const texts = (endedInReturn ? chunk.replace(/^\n/, "") : chunk).split(/\r\n?|\n/);
    endedInReturn = chunk.endsWith("\r");
    texts[0] = unfinished + texts[0];
    unfinished = texts.pop() ?? "";
    if (unfinished.length > MAX_LINE_LENGTH) {
      throw new Misuse(`${nameOf(path)}, line ${linesBefore + texts.length + 1}: it is past the limit of 16 MiB.`);
    }
    yield numberedLines(texts, linesBefore);
    linesBefore += texts.length;
  }
  yield numberedLines([unfinished], linesBefore);
}

export const startsLikeJson = (text: string): boolean => /^\s*[[{]/.test(text);

export function parseJsonIn(text: string, where: string): unknown {
  try {
    return parseJsonOrThrow(text.trim());
  } catch (error) {
    throw new Misuse(`${where} is not valid JSON: ${(error as Error).message}`);
  }
}

export async function readJson(path: string): Promise<unknown> {
  return parseJsonIn(await readText(path), nameOf(path));
}

export async function readReferences(path: string | undefined): Promise<RecordsByKind | undefined> {
  if (path === undefined) return undefined;
  const references = await readJson(path);
  if (isObject(references) && Object.values(references).every(Array.isArray)) return references as RecordsByKind;
  throw new Misuse(`${path} must map each kind to a list of records, as in {"order": [{"id": "A-1"}]}.`);
}
