import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { type Client, createClient } from "../../src/client/index.ts";
import { newKey } from "../../src/server/http/keys.ts";
import { ROOT, startWorker } from "./local-worker.ts";

export const DEMO_REFERENCES: Record<string, object[]> = JSON.parse(
  readFileSync(join(ROOT, "contracts/cases/references.json"), "utf8"),
);

export async function pushAll(client: Client, references: Record<string, object[]>): Promise<void> {
  for (const [kind, records] of Object.entries(references))
    await client.send("PUT", `/v1/references/${kind}`, { body: { records } });
}

/** Serves the shipped contracts as the command line asks, until the process is told to stop. */
export async function serve(): Promise<{ url: string; key: string; client: Client }> {
  const { values } = parseArgs({
    options: { port: { type: "string", default: "8787" }, "persist-to": { type: "string" } },
  });
  const persistTo = values["persist-to"] && resolve(process.env.INIT_CWD ?? ".", values["persist-to"]);
  const key = process.env.ASSAY_KEY || newKey();
  const vars = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => /^ASSAY_\w+_URL$/.test(name)),
  ) as Record<string, string>;
  const worker = await startWorker({
    port: Number(values.port),
    persistTo,
    vars,
    keys: { [key]: { tenant: "demo", role: "admin", name: "local" } },
  }).catch((error: Error) => {
    console.error(
      `The gate did not start on port ${values.port}. Is it in use? Pick another: npm start -- --port N\n${error.message}`,
    );
    process.exit(1);
  });
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"])
    process.once(signal, () => worker.stop().finally(() => process.exit(0)));

  const client = createClient({ url: worker.url, key });
  // Loading them again would undo changes made to these records since.
  const marker = persistTo && join(persistTo, "demo-references-loaded");
  if (!marker || !existsSync(marker)) await pushAll(client, DEMO_REFERENCES);
  if (persistTo && marker) {
    mkdirSync(persistTo, { recursive: true });
    writeFileSync(marker, "");
  }
  return { url: worker.url, key, client };
}
