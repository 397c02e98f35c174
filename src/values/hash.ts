import { hash } from "node:crypto";

export function sha256(text: string): string {
  return hash("sha256", text, "hex");
}

/** Hashes a list of texts. Quoting keeps ["ab", "c"] apart from ["a", "bc"]. */
export function hashParts(...parts: string[]): string {
  return sha256(JSON.stringify(parts));
}
