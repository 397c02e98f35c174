// Reads a folder of labelled bills: JSON Lines of {id, set, issuer, kind, text, boxes?, truth}.
import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

export interface Bill {
  id: string;
  set: string;
  issuer: string;
  kind: string;
  language: string;
  country?: string;
  text: string;
  boxes?: [text: string, x0: number, y0: number, x1: number, y1: number, page: number][];
  truth: Partial<
    Record<"total" | "payable" | "subtotal" | "tax" | "tip" | "date" | "dueDate" | "number" | "currency", string>
  >;
}

export function readBills(folder: string): Bill[] {
  const files = readdirSync(folder).filter((name) => name.endsWith(".jsonl"));
  const lines = files.sort().flatMap((name) => readFileSync(join(folder, name), "utf8").split("\n"));
  return lines.filter((line) => line.trim()).map((line) => JSON.parse(line));
}

/** A fixed third of the issuers, which no weight is fitted to. */
export const isReserved = ({ issuer }: Bill): boolean =>
  createHash("sha256").update(issuer).digest().readUInt32BE(0) % 3 === 0;
