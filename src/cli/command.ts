import type { Command } from "commander";
import type { ReplaySettings } from "../analysis/replay.ts";
import type { Catalog } from "../contract/catalog.ts";
import { attempt, Problem } from "../values/problem.ts";
import { parseTime } from "../values/time.ts";
import { readReferences } from "./files.ts";
import { type ExitCode, Misuse } from "./misuse.ts";
import { warn } from "./terminal.ts";

/** What the program gives each command. */
export interface Cli {
  program: Command;
  loadCatalog(path: string | undefined): Promise<Catalog>;
  exit(code: ExitCode): void;
}

export interface ContractOptions {
  contracts?: string;
  json?: boolean;
}

export interface JudgingOptions extends ContractOptions {
  references?: string;
  now?: string;
  tenant?: string;
}

export function withContractOptions(command: Command): Command {
  return command
    .option(
      "-c, --contracts <file>",
      "a module that exports your contracts (default: contracts/index.ts, or else the shipped ones)",
    )
    .option("--json", "print JSON");
}

export function withJudgingOptions(command: Command): Command {
  return withContractOptions(command)
    .option("-r, --references <file>", 'records by kind, as in {"order": [{"id": "A-1"}]}')
    .option("--now <time>", "the time that rules see, such as 2027-01-02T09:00:00Z")
    .option("--tenant <name>", 'the tenant that rules see (default: "demo")');
}

export async function settingsFrom(
  { references: file, now, tenant }: JudgingOptions,
  catalog: Catalog,
): Promise<ReplaySettings> {
  if (now !== undefined && !parseTime(now)) {
    throw new Misuse("--now must be YYYY-MM-DD, or a time with its offset such as 2027-01-02T09:00:00Z.");
  }
  const references = await readReferences(file);
  for (const kind of Object.keys(references ?? {})) {
    const source = attempt(() => catalog.recordSource(kind));
    if (source instanceof Problem) warn(`${file}: ${source.message}`);
  }
  return { references, now, tenant };
}

/** Parses an option that may be given several times. */
export const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

/** Parses a percentage: "5" and "5%" give 0.05. */
export function shareOption(text: string): number {
  const share = Number(text.replace(/%$/, "")) / 100;
  if (text.trim() === "" || !(share >= 0 && share <= 1)) {
    throw new Misuse(`"${text}" is not a percentage from 0 to 100.`);
  }
  return share;
}

export function countOption(text: string): number {
  if (!/^\d+$/.test(text)) throw new Misuse(`"${text}" is not a whole number.`);
  return Number(text);
}
