/** Visible ASCII below the lower-case letters, which no step of `canonicalIdentifier` changes. */
const ALREADY_CANONICAL = /^[!-`]*$/;

/** One spelling for an id: no spaces or invisible characters, plain width and dashes, and upper case. */
export function canonicalIdentifier(text: string): string {
  if (ALREADY_CANONICAL.test(text)) return text;
  // Normalising can bring in spaces, and upper case can undo it, so both steps run twice. Stored keys depend on the order.
  return text
    .replace(/[\s\p{Cf}]/gu, "")
    .normalize("NFKC")
    .toUpperCase()
    .replace(/\s/g, "")
    .normalize("NFKC")
    .replace(/[\p{Pd}−]/gu, "-");
}
