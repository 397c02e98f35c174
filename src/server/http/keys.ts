import { randomBytes } from "node:crypto";
import * as z from "zod";
import { sha256 } from "../../values/hash.ts";
import { NAME_PATTERN } from "../../values/name.ts";
import { Problem } from "../../values/problem.ts";
import { parseTime } from "../../values/time.ts";

export const KEY_ROLES = ["caller", "reviewer", "admin"] as const;
export type KeyRole = (typeof KEY_ROLES)[number];

export const KEY_PREFIX = "assay_";

/** A key as it is stored. Keys are long and random, so one fast hash protects them. */
const keyEntrySchema = z.strictObject({
  hash: z.string().regex(/^[0-9a-f]{64}$/),
  tenant: z.string().regex(NAME_PATTERN, 'A tenant is letters, digits, "-" and "_".'),
  role: z.enum(KEY_ROLES),
  /** Who holds it, for the audit trail. */
  name: z.string().min(1).max(100),
  region: z.string().optional(),
  expires: z.string().refine(parseTime, "Expected a date, or a time with its offset.").optional(),
});

/** Claims are per region, so a tenant that could call two regions could act twice. */
export const keyListSchema = z.array(keyEntrySchema).superRefine((entries, context) => {
  for (const [tenant, keys] of Map.groupBy(entries, (entry) => entry.tenant)) {
    if (new Set(keys.map(({ region }) => region)).size > 1)
      context.addIssue(`All keys of tenant "${tenant}" must have the same region.`);
  }
  if (new Set(entries.map(({ hash }) => hash)).size < entries.length) context.addIssue("A key is listed twice.");
});

export type KeyEntry = z.infer<typeof keyEntrySchema>;

export function newKey(): string {
  return KEY_PREFIX + randomBytes(32).toString("base64url");
}

export function entryFor(key: string, holder: Omit<KeyEntry, "hash">): KeyEntry {
  return { hash: sha256(key), ...holder };
}

/** A secret holds 5 KB, so a long list is spread over ASSAY_KEYS, ASSAY_KEYS_2 and so on. */
const KEY_VARIABLE = /^ASSAY_KEYS(?:_\d+)?$/;

/** By hash. Read once for each isolate. */
const keyRings = new WeakMap<object, Map<string, KeyEntry>>();

function readKeyRing(env: Record<string, unknown>): Map<string, KeyEntry> {
  let entries: KeyEntry[] = [];
  try {
    const lists = Object.keys(env).filter((name) => KEY_VARIABLE.test(name));
    entries = keyListSchema.parse(lists.flatMap((name) => JSON.parse(String(env[name]))));
  } catch {
    console.error("ASSAY_KEYS is not a valid list of keys, so every request is refused. Make it with `assay keys`.");
  }
  return new Map(entries.map((entry) => [entry.hash, entry]));
}

/** The key alone decides tenant and role. With no keys configured, there is none to match. */
export function authenticate(env: Record<string, unknown>, key: string | undefined, hint: string): KeyEntry {
  const ring = keyRings.getOrInsertComputed(env, () => readKeyRing(env));
  const entry = key ? ring.get(sha256(key)) : undefined;
  if (!entry) throw new Problem("UNAUTHENTICATED", `Send a valid key ${hint}.`);
  if (entry.expires && (parseTime(entry.expires)?.epochMs ?? 0) <= Date.now())
    throw new Problem("UNAUTHENTICATED", "The key has expired.");
  if (env.ASSAY_REGION && entry.region !== env.ASSAY_REGION) {
    throw new Problem(
      "WRONG_REGION",
      `This is region ${env.ASSAY_REGION}. The key is for ${entry.region ? `region ${entry.region}` : "no region"}.`,
    );
  }
  return entry;
}
