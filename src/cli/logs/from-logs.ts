import type { Command } from "commander";
import { contractText } from "../../analysis/suggest/contract-text.ts";
import { type Suggestion, suggest } from "../../analysis/suggest/suggest.ts";
import type { Logged } from "../../analysis/suggest/trial.ts";
import { readChoices } from "../../engine/answer/read-answer.ts";
import { WRAPPERS } from "../../schema/json-audit.ts";
import { loadSchema } from "../../schema/load.ts";
import type { SchemaNode } from "../../schema/shape.ts";
import { isAbsent, isObject } from "../../values/json.ts";
import { readJson } from "../files.ts";
import { Misuse } from "../misuse.ts";
import { progressSteps } from "../terminal.ts";
import { readLogs } from "./read-logs.ts";

export interface LogOptions {
  schema?: string;
  tool?: string;
  locale?: string;
}

export function withLogOptions(command: Command): Command {
  return command
    .option("--schema <file>", "the outputs' JSON Schema (default: inferred from the logs)")
    .option("--tool <name>", "where the outputs are calls to several tools: the one to learn")
    .option("--locale <tag>", "how the logs write numbers and dates, such as en-US or de-DE");
}

/** The schema itself, from within a tool's definition or a response format. */
function unwrapped(json: SchemaNode): SchemaNode {
  const inner = "properties" in json ? undefined : WRAPPERS.map((key) => json[key]).find(isObject);
  return inner ? unwrapped(inner) : json;
}

async function readSchema(file: string): Promise<SchemaNode> {
  const json = await readJson(file);
  if (!isObject(json)) throw new Misuse(`${file} must hold one JSON Schema, which is an object.`);
  const schema = unwrapped(json);
  try {
    loadSchema(schema);
  } catch (error) {
    throw new Misuse(`${file}: ${(error as Error).message}`);
  }
  return schema;
}

function toolsIn({ request }: Logged): string[] {
  if (!isAbsent(request.output)) return request.tool ? [request.tool] : [];
  return readChoices(request).choices[0].toolCalls.flatMap(({ name }) => name ?? []);
}

/** The calls of different tools have nothing in common. */
function ofOneTool(logs: Logged[], tool: string | undefined): Logged[] {
  const tools = [...new Set(logs.flatMap(toolsIn))];
  if (tool === undefined && tools.length < 2) return logs;
  if (tool !== undefined && tools.includes(tool)) return logs.filter((logged) => toolsIn(logged).includes(tool));
  throw new Misuse(`The logs have calls to ${tools.slice(0, 20).join(", ") || "no tool"}. --tool must name one.`);
}

/** A contract for a file of logs, with its formatted text. */
export async function suggestFrom(
  file: string,
  name: string,
  { schema: schemaFile, tool, locale }: LogOptions,
): Promise<Suggestion & { text: string }> {
  const schema = schemaFile === undefined ? undefined : await readSchema(schemaFile);
  const logs = ofOneTool(await readLogs(file, name, locale), tool);
  const progress = progressSteps();
  const suggestion = suggest(logs, { name, tool, schema, onProgress: progress.advance });
  progress.finish();
  const { format } = await import("prettier");
  const text = await format(contractText(suggestion), {
    parser: "typescript",
    printWidth: 120,
    objectWrap: "collapse",
  });
  return { ...suggestion, text };
}
