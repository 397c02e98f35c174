import { stringify } from "csv-stringify/browser/esm/sync";
import { stringifyJson } from "../values/json.ts";

// The record's entries as the lines of an export, for the server and the command line alike.

export const EXPORT_FORMATS = ["jsonl", "csv"] as const;
export type ExportFormat = (typeof EXPORT_FORMATS)[number];

interface Exported {
  id: string;
  at: string;
  contract: string;
  version: number;
  tool?: string | undefined;
  decision: string;
  rules: string[];
  model?: string | undefined;
  caller: string;
  claim?: string | undefined;
  policy?: string | undefined;
  erased?: { at: string } | undefined;
  meta?: { traceId?: string | null | undefined; promptVersion?: string | null | undefined } | null | undefined;
  verdict?: { value?: unknown; findings: { message: string }[] } | undefined;
}

const COLUMNS: Record<string, (entry: Exported) => unknown> = {
  id: ({ id }) => id,
  at: ({ at }) => at,
  contract: ({ contract }) => contract,
  version: ({ version }) => version,
  tool: ({ tool }) => tool,
  decision: ({ decision }) => decision,
  rules: ({ rules }) => rules.join(" "),
  findings: ({ verdict }) => verdict?.findings.map(({ message }) => message).join(" "),
  value: ({ verdict }) => (verdict?.value === undefined ? undefined : stringifyJson(verdict.value)),
  claim: ({ claim }) => claim,
  caller: ({ caller }) => caller,
  model: ({ model }) => model,
  promptVersion: ({ meta }) => meta?.promptVersion,
  traceId: ({ meta }) => meta?.traceId,
  policy: ({ policy }) => policy,
  erased: ({ erased }) => erased?.at,
};

/** A spreadsheet would run a cell that starts with "=", and split one with ";" that has no quotes. */
const CSV = { escape_formulas: true, quoted_string: true, record_delimiter: "windows" } as const;

/** The mark at its start tells a spreadsheet that the file is UTF-8. */
export function exportOpening(format: ExportFormat): string {
  return format === "csv" ? stringify([Object.keys(COLUMNS)], { ...CSV, bom: true }) : "";
}

export function exportLine(format: ExportFormat, entry: Exported): string {
  if (format === "jsonl") return `${stringifyJson(entry)}\n`;
  return stringify([Object.values(COLUMNS).map((cell) => cell(entry))], CSV);
}
