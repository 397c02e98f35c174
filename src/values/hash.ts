import { sha256 as digest } from "@noble/hashes/sha2.js";
import { bytesToHex } from "@noble/hashes/utils.js";

const utf8 = new TextEncoder();

/** In workerd, `node:crypto` takes twice as long for a short text, since each call builds native objects. */
export function sha256(text: string): string {
  return bytesToHex(digest(utf8.encode(text)));
}

/** Hashes a list of texts. Quoting keeps ["ab", "c"] apart from ["a", "bc"]. */
export function hashParts(...parts: string[]): string {
  return sha256(JSON.stringify(parts));
}
