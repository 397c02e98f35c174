import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { lockFolder } from "../../src/cli/serve/lock-folder.ts";
import { type Client, createClient } from "../../src/client/index.ts";
import { newKey } from "../../src/server/http/keys.ts";
import { type LocalOptions, ROOT, startWorker } from "./local-worker.ts";
import { stopWhenTold } from "./stop.ts";

export const DEMO_REFERENCES: Record<string, object[]> = JSON.parse(
  readFileSync(join(ROOT, "contracts/cases/references.json"), "utf8"),
);

export async function pushAll(client: Client, references: Record<string, object[]>): Promise<void> {
  for (const [kind, records] of Object.entries(references))
    await client.send("PUT", `/v1/references/${kind}`, { body: { records } });
}

function commandLine(): { port: string; "persist-to"?: string } {
  try {
    return parseArgs({ options: { port: { type: "string", default: "8787" }, "persist-to": { type: "string" } } })
      .values;
  } catch {
    console.error("Usage: npm start -- [--port N] [--persist-to DIR]");
    process.exit(2);
  }
}

/** Serves the shipped contracts as the command line asks, until the process is told to stop. With no folder, state ends too. */
export async function serve({
  folder: defaultFolder,
  main,
  vars: ownVars,
}: Pick<LocalOptions, "main" | "vars"> & { folder?: string }): Promise<{
  url: string;
  key: string;
  client: Client;
  persistTo: string | undefined;
}> {
  const values = commandLine();
  const persistTo = values["persist-to"] ? resolve(process.env.INIT_CWD ?? ".", values["persist-to"]) : defaultFolder;
  // Two gates on one folder would each accept the same operation.
  if (persistTo && !lockFolder(persistTo)) {
    console.error(`Another gate is using ${persistTo}. Stop it, or pick another folder: npm start -- --persist-to DIR`);
    process.exit(1);
  }
  const key = process.env.ASSAY_KEY || newKey();
  const vars = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => /^ASSAY_(?:\w+_URL|MCP_SERVERS|WEBHOOKS)$/.test(name)),
  ) as Record<string, string>;
  const worker = await startWorker({
    port: Number(values.port),
    persistTo,
    main,
    vars: { ...ownVars, ...vars },
    keys: { [key]: { tenant: "demo", role: "admin", name: "local" } },
  }).catch((error: Error) => {
    const causes = `Port ${values.port} may be in use: try npm start -- --port N. Or a contract does not load: npx assay lint says why.`;
    console.error(`${error.message}\n\nThe gate did not start. ${causes}`);
    process.exit(1);
  });
  const client = createClient({ url: worker.url, key });
  stopWhenTold(worker, client);
  // Loading them again would undo changes made to these records since.
  const marker = persistTo && join(persistTo, "demo-references-loaded");
  if (!marker || !existsSync(marker)) await pushAll(client, DEMO_REFERENCES);
  if (marker) writeFileSync(marker, "");
  return { url: worker.url, key, client, persistTo };
}
