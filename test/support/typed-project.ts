import { mkdirSync, readdirSync, symlinkSync } from "node:fs";
import { ROOT } from "../../scripts/lib/local-worker.ts";
import { run, scratchFolder } from "./processes.ts";

const compilerOptions = {
  strict: true,
  noEmit: true,
  skipLibCheck: true,
  allowImportingTsExtensions: true,
  module: "nodenext",
  target: "es2024",
  types: ["node"],
};

/** A folder whose files import the built package by its name. */
export function typedProject(files, onEnd?) {
  const manifests = { "package.json": '{"type": "module"}', "tsconfig.json": JSON.stringify({ compilerOptions }) };
  const folder = scratchFolder({ ...manifests, ...files }, onEnd);
  mkdirSync(`${folder}/node_modules`);
  symlinkSync(ROOT, `${folder}/node_modules/assay-gate`, "junction");
  for (const name of readdirSync(`${ROOT}/node_modules`).filter((each) => ["zod", "@types"].includes(each)))
    symlinkSync(`${ROOT}/node_modules/${name}`, `${folder}/node_modules/${name}`, "junction");
  return folder;
}

export const typeErrors = async (folder) => (await run("tsc", ["-p", folder], { cwd: folder })).output;
