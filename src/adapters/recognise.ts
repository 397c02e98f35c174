import { toList } from "../values/collections.ts";
import { getKey } from "../values/json.ts";
import { fromAzure, fromDocling, fromGoogle, fromMistral, fromTesseract, fromTextract } from "./index.ts";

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

/** The source in a file's text: a scanner's output, or else that text itself. `parse` gives it as JSON, if it is. */
export function sourceIn(text: string, parse: () => unknown): unknown {
  if (TESSERACT_START.test(text)) return fromTesseract(text);
  const likely = /^\s*[[{]/.test(text) ? ADAPTERS.filter(({ marker }) => text.includes(`"${marker}"`)) : [];
  if (likely.length === 0) return text;
  const json = parse();
  const adapter = likely.find(({ proof }) => proof(json));
  return adapter ? adapter.read(json) : text;
}
