import type { Command } from "commander";
import type { Connection } from "../client/transport.ts";
import { Misuse } from "./misuse.ts";

export interface RemoteOptions {
  url: string;
  json?: boolean;
}

export function withUrlOption(command: Command): Command {
  return command.option("--url <url>", "the gate; or set ASSAY_URL", process.env.ASSAY_URL ?? "http://127.0.0.1:8787");
}

export const withRemoteOptions = (command: Command): Command => withUrlOption(command).option("--json", "print JSON");

/** The key is no option, since other users of the machine can read a command line. */
export function connectionFrom({ url }: RemoteOptions): Connection {
  const key = process.env.ASSAY_KEY;
  if (!key) throw new Misuse("Set ASSAY_KEY to an admin key.");
  return { url, key, timeoutMs: 120_000 };
}
