import { spawnSync } from "node:child_process";
import { appendFileSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { entryFor } from "../../src/server/http/keys.ts";
import { ROOT } from "../lib/local-worker.ts";
import { claims } from "./contenders.ts";
import { times } from "./large-inputs.ts";
import { atEachSize, type Row } from "./sizes.ts";

export async function measureCommands(table: Record<string, Row>): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), "assay-scale-"));
  const { invoiceLogs, jsonLines } = await import(`${ROOT}/test/support/logs.ts`);
  const { pdf } = await import(`${ROOT}/test/support/scans.ts`);
  const file = join(folder, "input");
  const references = ["--references", join(ROOT, "contracts/cases/references.json")];
  // With this little heap, a command that kept its input would die.
  const assay =
    (...args: string[]) =>
    (): void => {
      const { status, stderr } = spawnSync(
        process.execPath,
        ["--max-old-space-size=200", join(ROOT, "dist/src/bin.js"), ...args],
        { cwd: folder, stdio: ["ignore", "ignore", "pipe"] },
      );
      if (status !== 0) throw new Error(`assay ${args.join(" ")}: ${stderr}`);
    };
  const writeLines = (count: number): void => {
    const block = claims(Math.min(count, 1_000))
      .map((request) => `${JSON.stringify({ contract: "reimbursement", request })}\n`)
      .join("");
    writeFileSync(file, "");
    for (let written = 0; written < count; written += 1_000) appendFileSync(file, block);
  };
  const withContracts = (count: number): string[] => {
    const path = join(folder, `contracts-${count}.ts`);
    const contract = (index: number): string =>
      `defineContract({ name: "c${index}", version: 1, schema: z.object({ n: money() }), rules: (rule) => [rule.range("r", "n", { max: ${index} })] })`;
    const imports = 'import { defineContract, money } from "assay-gate"; import * as z from "zod";';
    writeFileSync(path, `${imports} export default [${times(count, contract)}];`);
    return ["--contracts", path];
  };
  const commands: Record<string, (factor: number) => () => void> = {
    "assay check: 20 KB": (factor) => {
      writeFileSync(file, JSON.stringify(times(1_000 * factor, (id) => ({ id, n: 1 }))));
      return assay("check", "any-json", file);
    },
    "assay replay: 1,000 lines": (factor) => {
      writeLines(1_000 * factor);
      return assay("replay", file, ...references);
    },
    "assay compare: 1,000 lines": (factor) => {
      writeLines(1_000 * factor);
      return assay("compare", file, file, ...references);
    },
    "assay mutate: 100 lines": (factor) => {
      writeLines(100 * factor);
      return assay("mutate", file, ...references);
    },
    "assay push --dry-run: 1,000 rows": (factor) => {
      const rows = times(1_000 * factor, (index) => `O-${index},a,PAID,"1,0${index % 10}0.50"\n`);
      writeFileSync(file, `id,owner,state,refundable\n${rows.join("")}`);
      return assay("push", "order", file, "--dry-run");
    },
    "assay suggest: 100 lines": (factor) => {
      writeFileSync(file, jsonLines(invoiceLogs(100 * factor, factor)));
      return assay("suggest", file, "--out", "suggested.ts", "--force");
    },
    "assay check --source: a PDF of 200 words": (factor) => {
      const count = 200 * factor;
      const place = (index: number): object => ({ page: 1 + (index % 2), left: (index % 7) / 8, top: index / count });
      writeFileSync(`${file}.pdf`, pdf(times(count, (index) => ({ text: `w${index}`, ...place(index) }))));
      writeFileSync(`${file}.json`, "{}");
      return assay("check", "any-json", `${file}.json`, "--source", `${file}.pdf`);
    },
    "assay list: 2 contracts": (factor) => assay("list", ...withContracts(2 * factor)),
    "assay lint: 2 contracts": (factor) => assay("lint", ...withContracts(2 * factor)),
    "assay schema: of 2 contracts": (factor) => assay("schema", "c0", ...withContracts(2 * factor)),
    "assay keys add: to 10 keys": (factor) => {
      const keys = times(10 * factor, (index) =>
        entryFor(`${index}`, { tenant: "t", role: "caller", name: `${index}` }),
      );
      writeFileSync(file, JSON.stringify(keys));
      return assay("keys", "add", "t", "new", "--file", file);
    },
  };
  for (const [name, prepare] of Object.entries(commands)) table[name] = await atEachSize(prepare, 1);
  table["assay init"] = await atEachSize(() => assay("init", "project"), 1, [1]);
  rmSync(folder, { recursive: true });
}
