// Bundles the dashboard into a module that the Worker imports, then type-checks and compiles the package.
import { spawnSync } from "node:child_process";
import { chmodSync, existsSync, rmSync, writeFileSync } from "node:fs";

// A packed copy is built already, and has no source.
if (existsSync("src")) {
  const { build } = await import("esbuild");
  const entryPoints = ["src/dashboard/app/main.tsx", "src/dashboard/app/main.css"];
  const { outputFiles } = await build({
    entryPoints,
    outdir: "memory",
    write: false,
    bundle: true,
    minify: true,
    format: "esm",
    jsx: "automatic",
    jsxImportSource: "preact",
  });
  const textOf = (extension) => JSON.stringify(outputFiles.find(({ path }) => path.endsWith(extension)).text);
  writeFileSync(
    "src/dashboard/assets.generated.ts",
    `export const SCRIPT: string = ${textOf(".js")};\nexport const STYLES: string = ${textOf(".css")};\n`,
  );

  rmSync("dist", { recursive: true, force: true });
  const { status } = spawnSync("tsc", { shell: true, stdio: ["ignore", 2, 2] });
  if (status !== 0) process.exit(1);
  chmodSync("dist/src/bin.js", 0o755);
}
