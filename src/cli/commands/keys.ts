import { existsSync, renameSync, writeFileSync } from "node:fs";
import { Option } from "commander";
import * as z from "zod";
import { entryFor, KEY_ROLES, type KeyEntry, keyListSchema, newKey } from "../../server/http/keys.ts";
import { type Duration, durationMs, isoTime, parseTime } from "../../values/time.ts";
import type { Cli } from "../command.ts";
import { readJson } from "../files.ts";
import { Misuse } from "../misuse.ts";
import { print, printTable, warn } from "../terminal.ts";

export const KEY_FILE = "assay-keys.json";

interface FileOption {
  file: string;
}

interface AddOptions extends FileOption, Pick<KeyEntry, "role" | "region" | "expires"> {}

interface RotateOptions extends FileOption {
  overlap: Duration;
  expires?: string;
}

function checked(entries: unknown, file: string): KeyEntry[] {
  const { data, error } = keyListSchema.safeParse(entries);
  if (error) throw new Misuse(`${file} would not be a valid list of keys:\n${z.prettifyError(error)}`);
  return data;
}

export async function readKeys(file: string): Promise<KeyEntry[]> {
  return existsSync(file) ? checked(await readJson(file), file) : [];
}

function writeKeys(file: string, entries: KeyEntry[]): void {
  // Renamed into place, so that a crash cannot leave half a list.
  writeFileSync(`${file}.new`, `${JSON.stringify(checked(entries, file), null, 2)}\n`, { mode: 0o600 });
  renameSync(`${file}.new`, file);
}

function issue(file: string, entries: KeyEntry[], holder: Omit<KeyEntry, "hash">): void {
  const key = newKey();
  writeKeys(file, [...entries, entryFor(key, holder)]);
  print(key);
  warn(
    `This is the only time that the key is shown. Its hash is in ${file}; it works once the gate is restarted or deployed.`,
  );
}

function heldBy(entries: KeyEntry[], tenant: string, name: string): KeyEntry[] {
  const held = entries.filter((entry) => entry.tenant === tenant && entry.name === name);
  if (held.length === 0) throw new Misuse(`Tenant "${tenant}" has no key named "${name}".`);
  return held;
}

const expiryMs = (expires: string | undefined): number => parseTime(expires ?? "")?.epochMs ?? Infinity;

async function addKey(tenant: string, name: string, { file, ...options }: AddOptions): Promise<void> {
  const entries = await readKeys(file);
  const siblings = entries.filter((entry) => entry.tenant === tenant);
  if (siblings.some((entry) => entry.name === name)) {
    throw new Misuse(`Tenant "${tenant}" has a key named "${name}". Rotate it, or pick another name.`);
  }
  issue(file, entries, { tenant, name, region: siblings[0]?.region, ...options });
}

async function rotateKey(tenant: string, name: string, { file, overlap, ...options }: RotateOptions): Promise<void> {
  const entries = await readKeys(file);
  const held = heldBy(entries, tenant, name);
  const latest = held.at(-1) as KeyEntry;
  const expires = options.expires ?? latest.expires;
  if (expiryMs(expires) <= Date.now()) {
    throw new Misuse(`The new key would have expired on ${expires}. Give a later date with --expires.`);
  }
  const overlapEndMs = Date.now() + durationMs(overlap);
  for (const entry of held) entry.expires = isoTime(Math.min(overlapEndMs, expiryMs(entry.expires)));
  issue(file, entries, { tenant, name, role: latest.role, region: latest.region, expires });
}

async function revokeKey(tenant: string, name: string, { file }: FileOption): Promise<void> {
  const entries = await readKeys(file);
  const held = heldBy(entries, tenant, name);
  const remaining = entries.filter((entry) => !held.includes(entry));
  writeKeys(file, remaining);
  warn(`Removed from ${file}. It stops working once the gate is restarted or deployed.`);
}

async function listKeys({ file }: FileOption): Promise<void> {
  const entries = await readKeys(file);
  if (entries.length === 0) print(`There are no keys in ${file}.`);
  printTable([
    ["tenant", "name", "role", "region", "expires"],
    ...entries.map(({ tenant, name, role, region = "", expires = "" }) => [tenant, name, role, region, expires]),
  ]);
}

export function keyCommands({ program }: Cli): void {
  const keys = program.command("keys").description("make, rotate and revoke API keys");
  const command = (name: string, description: string) =>
    keys.command(name).description(description).option("-f, --file <path>", "the list of hashed keys", KEY_FILE);

  command("add <tenant> <name>", "make a key and print it once")
    .addOption(new Option("--role <role>", "what it may do").choices(KEY_ROLES).default("caller"))
    .option("--region <name>", "the tenant's one region, such as eu (default: that of its other keys)")
    .option("--expires <date>", "when it stops working")
    .action(addKey);
  command("rotate <tenant> <name>", "make a new key, and let the old one run out")
    .option("--overlap <duration>", "how long the old key keeps working", "7d")
    .option("--expires <date>", "when the new key stops working (default: when the old one would have)")
    .action(rotateKey);
  command("revoke <tenant> <name>", "remove every key of this name").action(revokeKey);
  command("list", "show the keys, without their secrets").action(listKeys);
}
