import { existsSync, realpathSync } from "node:fs";
import { resolve } from "node:path";
import * as zod from "zod";
import { Catalog } from "../contract/catalog.ts";
import type { Served } from "../contract/toolset.ts";
import { Misuse } from "./misuse.ts";

export const PROJECT_FILES = ["contracts/index.ts", "contracts/index.js"];

/** The root of the package that this CLI runs from. */
export const PACKAGE_ROOT = resolve(import.meta.dirname, "../../..");

const isServed = (value: unknown): value is Served =>
  typeof value === "object" && value !== null && "hash" in value && ("rules" in value || "tools" in value);

const importOwn = (entry: string): Promise<unknown> => import(new URL(`../../${entry}`, import.meta.url).href);

async function importDefault(file: string): Promise<unknown> {
  const { createJiti } = await import("jiti");
  // The contracts must use this very copy of the engine, or their decimals would not be ours.
  const virtualModules = {
    "assay-gate/contracts": await importOwn("contracts/index.js"),
    "assay-gate": await importOwn("src/index.js"),
    zod,
  };
  return createJiti(import.meta.url, { virtualModules })
    .import(realpathSync(resolve(file)), { default: true })
    .catch((error: Error) => {
      throw error.name === "ContractError" ? error : new Misuse(`Cannot load ${file}: ${error.message}`);
    });
}

/** The contracts at a path, or else those of the project in this folder, or else the shipped ones. */
export async function loadCatalog(path: string | undefined, shipped: readonly Served[]): Promise<Catalog> {
  const file = path ?? PROJECT_FILES.find((each) => existsSync(each));
  if (file === undefined) return new Catalog(shipped);
  if (!existsSync(file)) throw new Misuse(`There is no file ${file}.`);

  const contracts = [await importDefault(file)].flat();
  if (!contracts.every(isServed)) {
    throw new Misuse(`${file} must export a contract or a toolset, or a list of them, as its default.`);
  }
  const anyJson = shipped.filter(
    ({ name }) => name === "any-json" && !contracts.some((contract) => contract.name === name),
  );
  return new Catalog([...contracts, ...anyJson]);
}
