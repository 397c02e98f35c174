import { createReadStream } from "node:fs";
import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import type { RecordsByKind } from "../engine/judge.ts";
import { isObject } from "../values/json.ts";
import { parseJsonOrThrow } from "../values/parse-json.ts";
import { Misuse } from "./misuse.ts";

const LONGEST_LINE = 16 * 1024 * 1024;

export const nameOf = (path: string): string => (path === "-" ? "standard input" : path);

/** A file, or standard input for "-", as text. */
async function* chunksOf(path: string, onBytes?: (count: number) => void): AsyncIterable<string> {
  let decoder: TextDecoder | undefined;
  try {
    for await (const bytes of path === "-" ? process.stdin : createReadStream(path, { highWaterMark: 1 << 18 })) {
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
  let [text, bytes] = ["", 0];
  for await (const chunk of chunksOf(path, (count) => (bytes += count))) {
    if (bytes > maxBytes) throw new Misuse(`${nameOf(path)} is past the limit of ${maxBytes / 1024 / 1024} MiB.`);
    text += chunk;
  }
  return text;
}

export interface Line {
  number: number;
  text: string;
}

/** The lines that are not blank, a chunk's worth at a time, whatever ends them. */
export async function* linesOf(path: string, onBytes?: (count: number) => void): AsyncIterable<Line[]> {
  let [rest, number, endedInReturn] = ["", 0, false];
  const numbered = (texts: string[]): Line[] =>
    texts.map((text) => ({ number: ++number, text: text.trim() })).filter(({ text }) => text !== "");
  for await (const chunk of chunksOf(path, onBytes)) {
    const texts = (endedInReturn ? chunk.replace(/^\n/, "") : chunk).split(/\r\n?|\n/);
    texts[0] = rest + texts[0];
    [rest, endedInReturn] = [texts.pop() ?? "", chunk.endsWith("\r")];
    if (rest.length > LONGEST_LINE)
      throw new Misuse(`${nameOf(path)}, line ${number + texts.length + 1}: it is past the limit of 16 MiB.`);
    yield numbered(texts);
  }
  yield numbered([rest]);
}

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
  const references = path === undefined ? undefined : await readJson(path);
  if (path === undefined || (isObject(references) && Object.values(references).every(Array.isArray)))
    return references as RecordsByKind | undefined;
  throw new Misuse(`${path} must map each kind to a list of records, as in {"order": [{"id": "A-1"}]}.`);
}
