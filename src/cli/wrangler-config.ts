import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "smol-toml";
import { readText } from "./files.ts";
import { PACKAGE_ROOT } from "./load-contracts.ts";
import { Misuse } from "./misuse.ts";

export const CONFIG_FILE = "wrangler.toml";

/** The top level of a config, or one of its environments. */
export interface Scope {
  durable_objects?: { bindings: { name: string }[] };
  r2_buckets?: { binding: string; bucket_name: string; jurisdiction?: string | undefined }[];
  queues?: {
    producers?: { binding: string; queue: string }[];
    consumers?: { queue: string; dead_letter_queue?: string }[];
  };
  vars?: { ASSAY_JURISDICTION?: string };
}

export interface Config extends Scope {
  name?: string;
  main?: string;
  keep_vars?: boolean;
  observability?: object;
  exports?: object;
  env?: Record<string, Scope>;
}

const ownText = (): string => readFileSync(join(PACKAGE_ROOT, CONFIG_FILE), "utf8");

/** The package's own. */
export const ownConfig = (): Config => parse(ownText());

/** That of the project in this folder. */
export async function readConfig(): Promise<Config> {
  const text = await readText(CONFIG_FILE);
  try {
    return parse(text);
  } catch (error) {
    throw new Misuse(`${CONFIG_FILE}: ${(error as Error).message}`);
  }
}

/** The package's config under a project's name: what all regions share, and the text of one region. */
export function configText(project: string, region: string): { shared: string; regional: string } {
  const [shared = "", ...regions] = ownText()
    .replace(/"assay(?=["-])/g, `"${project}`)
    .split(/(?<=\n\n)(?=(?:#.*\n)*\[env\.\w+\]\n)/);
  const regional = regions.find((text) => text.includes(`[env.${region}]`));
  if (!regional)
    throw new Misuse(`There is no region "${region}". There are ${Object.keys(ownConfig().env ?? {}).join(", ")}.`);
  return { shared, regional: `${regional.trimEnd()}\n` };
}
