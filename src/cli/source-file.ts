import { readFile } from "node:fs/promises";
import { extname } from "node:path";
import { sourceIn } from "../adapters/recognise.ts";
import { stringifyJson } from "../values/json.ts";
import { LIMITS } from "../values/limits.ts";
import { nameOf, parseJsonIn, readText } from "./files.ts";
import { Misuse } from "./misuse.ts";

/** A scanner's output is many times the size of the source that it becomes. */
const MAX_FILE_BYTES = 128 * 1024 * 1024;
const IMAGES = [".png", ".jpg", ".jpeg", ".tif", ".tiff", ".webp", ".heic", ".gif"];
async function readPdf(path: string): Promise<unknown> {
  const bytes = await readFile(path).catch((error: Error) => {
    throw new Misuse(`Cannot read ${path}: ${error.message}`);
  });
  // PDF.js takes longer to load than a whole check does.
  const { fromPdf } = await import("../adapters/pdf.ts");
  return fromPdf(bytes);
}

async function readAnySource(path: string): Promise<unknown> {
  const extension = extname(path).toLowerCase();
  if (IMAGES.includes(extension)) throw new Misuse(`${path} is an image. Run OCR on it, and give that file.`);
  if (extension === ".pdf") return readPdf(path);
  const text = await readText(path, MAX_FILE_BYTES);
  if (text.trim() === "") throw new Misuse(`${nameOf(path)} is empty.`);
  return sourceIn(text, () => parseOcrJson(text, path));
}

function parseOcrJson(text: string, path: string): unknown {
  try {
    // Coordinates need no more digits than a float has.
    return JSON.parse(text);
  } catch {
    return extname(path).toLowerCase() === ".json" ? parseJsonIn(text, nameOf(path)) : undefined;
  }
}

/** A text, a PDF or a scanner's output, as a request's `source`. */
export async function readSource(path: string): Promise<unknown> {
  const source = await readAnySource(path);
  const bytes = Buffer.byteLength(typeof source === "string" ? source : stringifyJson(source));
  if (bytes > LIMITS.requestBytes) throw new Misuse(`${nameOf(path)} is past the limit of 2 MiB.`);
  return source;
}
