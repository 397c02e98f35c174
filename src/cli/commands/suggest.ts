import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, parse } from "node:path";
import type { Suggestion } from "../../analysis/suggest/suggest.ts";
import { stringifyJson } from "../../values/json.ts";
import { type Cli, countOption } from "../command.ts";
import { type LogOptions, suggestFrom, withLogOptions } from "../logs/from-logs.ts";
import { likelyErrors, printSuggestion } from "../logs/suggestion-report.ts";
import { Misuse } from "../misuse.ts";
import { print, printJson } from "../terminal.ts";

interface Options extends LogOptions {
  name?: string;
  out: string;
  errors?: string;
  force?: boolean;
  show: number;
  json?: boolean;
}

function write(file: string, text: string): void {
  try {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, text);
  } catch (error) {
    throw new Misuse(`Cannot write ${file}: ${(error as Error).message}`);
  }
}

function errorLines(suggestion: Suggestion): string {
  const contract = suggestion.frame.name;
  return likelyErrors(suggestion)
    .map(({ line, request, findings }) => `${stringifyJson({ id: `line ${line}`, contract, request, findings })}\n`)
    .join("");
}

function asJson(suggestion: Suggestion): object {
  return {
    outputs: suggestion.outputs.length,
    rules: suggestion.rules.map(({ candidate: { id, kind }, isShadow, passed, failed }) => ({
      id,
      kind,
      shadow: isShadow,
      passed,
      failed: failed.length,
    })),
    unchecked: suggestion.unchecked,
    likelyErrors: likelyErrors(suggestion).map(({ line, findings }) => ({ line, findings })),
  };
}

async function run(file: string, options: Options): Promise<void> {
  const { out, errors, force, name = parse(out).name } = options;
  const taken = [out, errors].find((each) => each !== undefined && existsSync(each));
  if (taken && !force) throw new Misuse(`${taken} exists. Name another file, or add --force to replace it.`);
  const suggestion = await suggestFrom(file, name, options);
  write(out, suggestion.text);
  if (errors) write(errors, errorLines(suggestion));
  if (options.json) return printJson(asJson(suggestion));
  printSuggestion(suggestion, options.show);
  print(`\nWrote ${out}. Read it before you rely on it.`);
  print(errors ? `Wrote the likely errors to ${errors}.` : "To keep all the likely errors, add --errors FILE.");
}

export function suggestCommand({ program }: Cli): void {
  const command = program
    .command("suggest")
    .description("write a contract from logged outputs, and list the likely errors among them")
    .argument("<logs>", 'JSON Lines, a JSON list or CSV, or "-" for standard input')
    .requiredOption("--out <file>", "the TypeScript file to write")
    .option("--name <name>", "the contract's name (default: that of the file to write)");
  withLogOptions(command)
    .option("--errors <file>", "write the likely errors as a replay file")
    .option("--force", "replace files that exist")
    .option("--show <n>", "how many likely errors to list", countOption, 20)
    .option("--json", "print JSON")
    .action(run);
}
