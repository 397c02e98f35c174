import { spawn } from "node:child_process";
import { once } from "node:events";
import { createRequire } from "node:module";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import { Misuse } from "../misuse.ts";

/**
 * Ctrl-C goes to all processes of the terminal, and workerd must outlast it until the last counts are stored.
 * If this process is killed, its pipe closes and workerd is ended, since nothing then locks its folder.
 */
const SUPERVISING = 'trap "" INT HUP; exec 4<&0; (read -r _ <&4 || kill -9 $$ 2>/dev/null) & exec "$@" </dev/null';
/** A service manager sends SIGTERM to workerd too, which then goes on serving for this long. */
const SHUTDOWN_DELAY_MS = 1_000;

export interface Workerd {
  port: number;
  /** Gives its exit code. */
  ended: Promise<number | null>;
  stop(): void;
}

export async function startWorkerd(args: string[], variables: Record<string, string>): Promise<Workerd> {
  const { default: binary } = createRequire(import.meta.url)("workerd") as { default: string };
  const env = { ...process.env, ...variables, WORKERD_SHUTDOWN_DELAY_MS: String(SHUTDOWN_DELAY_MS) };
  const command = [binary, "serve", "--experimental", "--control-fd", "3", ...args];
  const child = spawn("sh", ["-c", SUPERVISING, "sh", ...command], {
    env,
    stdio: ["pipe", "inherit", "inherit", "pipe"],
  });
  child.stdin?.on("error", () => {});
  const ended = once(child, "exit").then(([code]): number | null => code);
  const listening = once(createInterface({ input: child.stdio[3] as Readable }), "line");
  const started = await Promise.race([listening, ended]);
  if (!Array.isArray(started)) throw new Misuse("The gate did not start. workerd says why above.");
  function stop(): void {
    child.stdin?.end("stopping\n");
    child.kill("SIGTERM");
  }
  return { port: JSON.parse(started[0]).port, ended, stop };
}
