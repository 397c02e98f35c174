import { codeOf } from "./candidate.ts";
import { namesIn, printCode } from "./code.ts";
import type { Suggested, Suggestion } from "./suggest.ts";

const figure = (count: number): string => count.toLocaleString("en");

export const supportOf = ({ passed, failed }: Suggested): string =>
  `${figure(passed)} of ${figure(passed + failed.length)}`;

function ruleText(suggested: Suggested): string {
  const { candidate, isShadow } = suggested;
  const code = codeOf({ ...candidate, options: { ...candidate.options, shadow: isShadow || undefined } });
  return `// Holds in ${supportOf(suggested)} logged outputs.\n${printCode(code)},`;
}

function rulesText(rules: Suggested[]): string {
  if (rules.length === 0) return "";
  const enforced = rules.filter(({ isShadow }) => !isShadow).map(ruleText);
  const shadowed = rules.filter(({ isShadow }) => isShadow).map(ruleText);
  const heading = "\n// The logs do not prove these, so they only count. Remove `shadow` from those that must hold.";
  return `rules: (rule) => [\n${[...enforced, ...(shadowed.length > 0 ? [heading] : []), ...shadowed].join("\n")}\n],`;
}

/** The contract as a TypeScript module, not yet formatted. */
export function contractText({ frame, rules }: Suggestion): string {
  const { name, version, tool, schema, context } = frame;
  const names = new Set(namesIn([frame, rules.map(({ candidate }) => codeOf(candidate))]));
  const own = [...names.difference(new Set(["z", "rule"])), "defineContract"].sort((a, b) => a.localeCompare(b, "en"));
  const options = Object.entries({ name, version, tool, schema, context }).filter(([, code]) => code !== undefined);
  return `import { ${own.join(", ")} } from "assay-gate";
${names.has("z") ? 'import * as z from "zod";\n' : ""}
export default defineContract({
${options.map(([key, code]) => `${key}: ${printCode(code)},`).join("\n")}
${rulesText(rules)}
});`;
}
