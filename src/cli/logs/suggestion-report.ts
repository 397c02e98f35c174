import { supportOf } from "../../analysis/suggest/contract-text.ts";
import type { Suggestion } from "../../analysis/suggest/suggest.ts";
import type { Tried } from "../../analysis/suggest/trial.ts";
import { stringifyJson } from "../../values/json.ts";
import { print, printTable } from "../terminal.ts";

const FEW_OUTPUTS = 30;
const MAX_VALUE_LENGTH = 60;

const isBlocked = ({ findings }: Tried): boolean => findings.some(({ severity }) => severity === "block");

/** The outputs that the contract would stop, the surest first. */
export function likelyErrors({ outputs }: Suggestion): Tried[] {
  const stopped = outputs.filter(({ findings }) => findings.length > 0);
  return [...stopped.filter(isBlocked), ...stopped.filter((output) => !isBlocked(output))];
}

function printError({ line, findings }: Tried): void {
  for (const { rule, path, actual, message } of findings.slice(0, 3)) {
    const value = stringifyJson(actual ?? null).slice(0, MAX_VALUE_LENGTH);
    print(`  line ${line}, ${rule}: ${path ? `${path} is ${value}. ` : ""}${message.replaceAll("\n", " ")}`);
  }
}

export function printSuggestion(suggestion: Suggestion, maxShown: number): void {
  const { rules, outputs, unchecked } = suggestion;
  const rows = rules.map((each) => [each.candidate.id, each.isShadow ? "shadow" : "enforced", supportOf(each)]);
  printTable([["rule", "mode", "holds in"], ...rows]);
  if (rules.every(({ isShadow }) => isShadow)) print("No rule held often enough, so only the schema is enforced.");
  if (outputs.length < FEW_OUTPUTS) print(`With fewer than ${FEW_OUTPUTS} outputs, few rules can be confirmed.`);
  if (unchecked.length > 0) print(`No rule always checks: ${unchecked.join(", ")}.`);
  const errors = likelyErrors(suggestion);
  print(`Likely errors: ${errors.length} of ${outputs.length} outputs.`);
  errors.slice(0, maxShown).forEach(printError);
  if (errors.length > maxShown) print(`  ...and ${errors.length - maxShown} more.`);
}
