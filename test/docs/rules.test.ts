import { readFileSync } from "node:fs";
import { judge } from "assay-gate";
import { afterAll, expect, test } from "vitest";
import { blocksOf, filesOf } from "../support/snippets.ts";
import { typedProject, typeErrors } from "../support/typed-project.ts";
import { codes } from "../support/verdicts.ts";

const EXAMPLE = /^(rule\..*?);\n((?:\/\/ [^\n]*\n)+)/gms;
const OUTCOME = /^\/\/ (PASS|REPAIR|BLOCK|ESCALATE)(?: ([A-Z_]+))? (\{.*?\})(?: gives (\{.*\}))?$/;

const blocks = blocksOf("docs/rules.md", "ts").slice(0, -1).join("\n");
const examples = [...blocks.matchAll(EXAMPLE)].map(([, code, outcomes]) => ({ code, outcomes }));
const folder = typedProject(
  {
    ...filesOf("docs/rules.md"),
    "all.ts": `import { AMOUNT_PAYABLE, BUYER, defineContract, DOCUMENT_NUMBER, DUE_DATE } from "assay-gate";
      import { QUANTITY_COLUMN, TOTAL, UNIT_PRICE_COLUMN } from "assay-gate";
      import { base, machine } from "./examples.ts";
      export { setting } from "./examples.ts";
      export const contracts = [${examples.map(({ code }) => `defineContract({ ...base, rules: (rule) => [${code}] })`)}];
      export let builders: string[] = [];
      defineContract({ ...base, rules: (rule) => { builders = Object.keys(rule); return []; } });`,
  },
  afterAll,
);
const { contracts, setting, builders } = await import(`${folder}/all.ts`);

test("the examples compile", async () => {
  expect(await typeErrors(folder)).toBe("");
});

test("every rule and predicate is documented, and every example is run", async () => {
  const page = readFileSync("docs/rules.md", "utf8");
  expect(builders.filter((name) => !new RegExp(`(rule\\.|\`)${name}\\b`).test(page))).toEqual([]);
  expect(examples).toHaveLength(blocks.match(/^rule\./gm).length);
});

const cases = examples.flatMap(({ code, outcomes }, index) =>
  outcomes
    .trim()
    .split("\n")
    .map((line) => [code.split("(")[0], line, index]),
);

test.each(cases)("%s %s", (_, line, index) => {
  const [, decision, code, output, gives] = OUTCOME.exec(line);
  const { now, references, ...request } = setting;
  const verdict = judge(contracts[index], { ...request, output }, { now, references });
  expect(verdict).toMatchObject({ decision, ...(gives && { value: JSON.parse(gives) }) });
  if (code) expect(codes(verdict)).toContain(code);
  else if (decision === "PASS") expect(codes(verdict).filter((each) => each !== "HISTORY_TOO_SHORT")).toEqual([]);
});
