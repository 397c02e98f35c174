import type { BuildOptions } from "esbuild";

/** One module that workerd can run, as wrangler would make it. */
export async function bundleWorker(options: BuildOptions): Promise<string> {
  const { build } = await import("esbuild");
  const { outputFiles = [] } = await build({
    bundle: true,
    write: false,
    format: "esm",
    platform: "neutral",
    mainFields: ["module", "main"],
    conditions: ["workerd", "worker", "browser"],
    external: ["node:*", "cloudflare:*"],
    ...options,
  });
  return outputFiles[0]?.text ?? "";
}
