import { resolve } from "node:path";
import { convertV4MiniflareOptions, Miniflare } from "miniflare";
import { unstable_getMiniflareWorkerOptions } from "wrangler";
import { bundleWorker } from "../../src/cli/serve/bundle.ts";
import { entryFor, type KeyEntry } from "../../src/server/http/keys.ts";

export const ROOT = resolve(import.meta.dirname, "../..");

export interface LocalOptions {
  /** The default is the gate with the shipped contracts. */
  main?: string;
  keys?: Record<string, Omit<KeyEntry, "hash">>;
  vars?: Record<string, string>;
  /** The default is any free one. */
  port?: number;
  persistTo?: string;
  /** Replaces parts of what wrangler.toml declares. */
  bindings?: object;
  onLog?: (line: string) => void;
  inspectorPort?: number;
}

export interface LocalWorker {
  url: string;
  miniflare: Miniflare;
  stop(): Promise<void>;
}

export const bundle = (main: string, minify = false): Promise<string> =>
  bundleWorker({ entryPoints: [resolve(ROOT, main)], minify });

export async function startWorker({ main = "src/worker.ts", ...options }: LocalOptions = {}): Promise<LocalWorker> {
  return startScript(await bundle(main), options);
}

/** Serves a bundled Worker in workerd, with the bindings of wrangler.toml. */
export async function startScript(script: string, options: LocalOptions = {}): Promise<LocalWorker> {
  const { keys, vars, port = 0, persistTo, bindings, onLog, inspectorPort } = options;
  const { modulesRules: _unused, ...declared } = unstable_getMiniflareWorkerOptions(
    resolve(ROOT, "wrangler.toml"),
  ).workerOptions;
  const keyList = keys && {
    ASSAY_KEYS: JSON.stringify(Object.entries(keys).map(([key, holder]) => entryFor(key, holder))),
  };
  const worker = {
    ...declared,
    name: "assay",
    modules: true,
    script,
    bindings: { ...vars, ...keyList },
    // Miniflare's own entry point is a second Worker in front of ours, which production does not have.
    unsafeDirectSockets: [{ host: "127.0.0.1", port }],
    ...bindings,
  };
  const handleStructuredLogs = onLog && (({ message }: { message: string }) => onLog(message));
  const miniflare = new Miniflare(
    convertV4MiniflareOptions({
      workers: [worker],
      cf: false,
      resourcePersistencePath: persistTo,
      handleStructuredLogs,
      inspectorPort,
    }),
  );
  try {
    return { url: (await miniflare.unsafeGetDirectURL("assay")).origin, miniflare, stop: () => miniflare.dispose() };
  } catch (error) {
    await miniflare.dispose().catch(() => {});
    throw error;
  }
}
