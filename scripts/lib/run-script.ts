import { type SpawnOptions, spawn } from "node:child_process";

/** Ctrl-C goes to a whole process group. A server gets a group of its own, so that workerd lives until it has stored everything. */
const APART: SpawnOptions = { detached: process.platform !== "win32", stdio: ["ignore", "inherit", "inherit", "ipc"] };

export function runScript(script: string, args: string[], isServer: boolean): void {
  const env = { CLOUDFLARE_CF_FETCH_ENABLED: "false", WRANGLER_SEND_METRICS: "false", ...process.env };
  const child = spawn(process.execPath, [script, ...args], { env, stdio: "inherit", ...(isServer && APART) });
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) process.on(signal, () => child.kill(signal));
  // npm starts scripts through a shell that passes no signal on, so a server would outlive it.
  const parent = process.ppid;
  setInterval(() => {
    if (process.ppid !== parent) child.kill();
  }, 500).unref();
  child.on("exit", (code, signal) => {
    // A server that was killed leaves its workerd behind, on a folder that is no longer locked.
    if (signal && isServer && APART.detached) process.kill(-Number(child.pid), "SIGKILL");
    process.exit(code ?? 1);
  });
}
