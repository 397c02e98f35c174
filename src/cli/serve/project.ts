import { existsSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import type { BuildOptions, Plugin } from "esbuild";
import { PACKAGE_ROOT, PROJECT_FILES } from "../load-contracts.ts";
import { Misuse } from "../misuse.ts";
import { CONFIG_FILE, ownConfig, readConfig } from "../wrangler-config.ts";
import { bundleWorker } from "./bundle.ts";

/** As for the other commands, contracts get this very copy of the gate and of Zod, wherever they lie. */
const OWN_COPIES: Plugin = {
  name: "own copies",
  setup(build) {
    build.onResolve({ filter: /^(?:assay-gate|zod)(?:\/|$)/ }, ({ path, kind, pluginData }) =>
      pluginData ? undefined : build.resolve(path, { kind, resolveDir: PACKAGE_ROOT, pluginData: true }),
    );
  },
};

function entryFor(contracts: string): BuildOptions {
  const contents = `
    import contracts from ${JSON.stringify(contracts)};
    import { createGate } from "assay-gate/worker";
    export * from "assay-gate/objects";
    export default createGate({ contracts: [contracts].flat() });`;
  return { stdin: { contents, resolveDir: process.cwd() } };
}

/** The project's own Worker, or else one for its contracts, or else one for the shipped ones. */
async function workerFor(contracts: string | undefined): Promise<{ entry: BuildOptions; vars?: object | undefined }> {
  const config = contracts === undefined && existsSync(CONFIG_FILE) ? await readConfig() : undefined;
  if (config?.main) return { entry: { entryPoints: [config.main] }, vars: config.vars };
  const file = contracts ?? PROJECT_FILES.find((each) => existsSync(each));
  return { entry: entryFor(file === undefined ? "assay-gate/contracts" : resolve(file)) };
}

/** Writes the Worker and its config into a folder, and gives the config's path. Secrets are only named there. */
export async function writeProject(folder: string, contracts: string | undefined, secrets: string[]): Promise<string> {
  const { entry, vars = {} } = await workerFor(contracts);
  const script = await bundleWorker({ ...entry, plugins: [OWN_COPIES], logLevel: "silent" }).catch((error: Error) => {
    throw new Misuse(error.message);
  });
  writeFileSync(join(folder, "worker.js"), script);
  // Always the package's own names and bindings, since stored objects are filed under them.
  const { env: _regions, keep_vars: _kept, observability: _logs, ...bindings } = ownConfig();
  const ownVars = Object.fromEntries(Object.entries(vars).filter(([name]) => !secrets.includes(name)));
  const config = { ...bindings, main: "worker.js", no_bundle: true, vars: ownVars, secrets: { required: secrets } };
  writeFileSync(join(folder, "wrangler.json"), JSON.stringify(config));
  return join(folder, "wrangler.json");
}
