import { readFile } from "node:fs/promises";
import { extname } from "node:path";
import { fromAzure, fromDocling, fromGoogle, fromMistral, fromTesseract, fromTextract } from "../adapters/index.ts";
import { toList } from "../values/collections.ts";
import { getKey, stringifyJson } from "../values/json.ts";
import { LIMITS } from "../values/limits.ts";
import { nameOf, parseJsonIn, readText, startsLikeJson } from "./files.ts";
import { Misuse } from "./misuse.ts";

/** A scanner's output is many times the size of the source that it becomes. */
const MAX_FILE_BYTES = 128 * 1024 * 1024;
const IMAGES = [".png", ".jpg", ".jpeg", ".tif", ".tiff", ".webp", ".heic", ".gif"];
/** Its row of headings, or else the row for its first page. */
const TESSERACT_START = /^\s*(?:level\tpage_num\t|1\t1\t0\t0\t0\t0\t)/;

const asSpans = (json: unknown): unknown => (Array.isArray(json) ? { spans: json } : json);

interface Adapter {
  /** A word that only its maker's JSON has in quotes, so that other files need not be parsed. */
  marker: string;
  /** The part of a parsed file that shows it to be this maker's, if it has that part. */
  proof(json: unknown): unknown;
  read(json: unknown): unknown;
}

const ADAPTERS: Adapter[] = [
  {
    marker: "BlockType",
    proof: (json) => toList(json).find((each) => getKey(each, "Blocks") ?? getKey(each, "ExpenseDocuments")),
    read: fromTextract,
  },
  { marker: "modelId", proof: (json) => getKey(getKey(json, "analyzeResult") ?? json, "pages"), read: fromAzure },
  { marker: "textAnchor", proof: (json) => getKey(getKey(json, "document") ?? json, "pages"), read: fromGoogle },
  {
    marker: "DoclingDocument",
    proof: (json) => getKey(json, "schema_name") ?? getKey(json, "document"),
    read: fromDocling,
  },
  { marker: "markdown", proof: (json) => getKey(json, "pages") && getKey(json, "model"), read: fromMistral },
  { marker: "box", proof: (json) => getKey(json, "spans") ?? getKey(toList(json)[0], "box"), read: asSpans },
];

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
  if (TESSERACT_START.test(text)) return fromTesseract(text);
  const likely = startsLikeJson(text) ? ADAPTERS.filter(({ marker }) => text.includes(`"${marker}"`)) : [];
  if (likely.length === 0) return text;
  const json = parseOcrJson(text, path);
  const adapter = likely.find(({ proof }) => proof(json));
  return adapter ? adapter.read(json) : text;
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
