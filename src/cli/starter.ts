import type { Suggestion } from "../analysis/suggest/suggest.ts";
import type { Tried } from "../analysis/suggest/trial.ts";
import { stringifyJson } from "../values/json.ts";
import { type LogOptions, suggestFrom } from "./logs/from-logs.ts";
import { likelyErrors, printSuggestion } from "./logs/suggestion-report.ts";
import { Misuse } from "./misuse.ts";
import { print } from "./terminal.ts";

/** A new project's one contract. */
export interface Starter {
  contract: string;
  /** Beside the template's, or in their place. */
  files: Record<string, string>;
  /** The files that hold a request to try. */
  requests: string[];
}

export const TEMPLATE_STARTER: Starter = { contract: "expense", files: {}, requests: ["test/expense.json"] };

const CASES_OF_EACH_KIND = 3;
const ERRORS_SHOWN = 10;

function casesOf({ frame }: Suggestion, outputs: Tried[], decisions: string[]): string[] {
  return outputs
    .slice(0, CASES_OF_EACH_KIND)
    .map(({ line, request }) =>
      stringifyJson({ id: `line ${line}`, contract: frame.name, request, expect: { decisions } }),
    );
}

/** The suggested contract, with a few of the logged outputs as its test. */
export async function starterFromLogs(logs: string, contract: string, options: LogOptions): Promise<Starter> {
  if (contract.toLowerCase() === "index")
    throw new Misuse("contracts/index.ts lists the contracts. Give another --name.");
  const suggestion = await suggestFrom(logs, contract, options);
  const accepted = suggestion.outputs.filter(({ findings }) => findings.length === 0);
  const stopped = likelyErrors(suggestion);
  const cases = [
    ...casesOf(suggestion, accepted, ["PASS", "REPAIR"]),
    ...casesOf(suggestion, stopped, ["BLOCK", "ESCALATE"]),
  ];
  const examples = Object.entries({ "test/accepted.json": accepted[0], "test/stopped.json": stopped[0] });
  const requests = examples.flatMap(([file, output]) =>
    output ? [[file, `${stringifyJson(output.request)}\n`] as const] : [],
  );
  printSuggestion(suggestion, ERRORS_SHOWN);
  print("\nThe folder test/ holds a few lines of the logs. Look at them before you commit them.\n");
  return {
    contract,
    files: {
      [`contracts/${contract}.ts`]: suggestion.text,
      "contracts/index.ts": `import contract from "./${contract}.ts";\n\nexport default [contract];\n`,
      [`test/${contract}.jsonl`]: `${cases.join("\n")}\n`,
      ...Object.fromEntries(requests),
    },
    requests: requests.map(([file]) => file),
  };
}
