/** One spelling for an id: no spaces or invisible characters, plain width and dashes, and upper case. */
export function canonicalIdentifier(text: string): string {
  if (/^[!-`]*$/.test(text)) return text;
  return text
    .replace(/[\s\p{Cf}]/gu, "")
    .normalize("NFKC")
    .toUpperCase()
    .replace(/\s/g, "")
    .normalize("NFKC")
    .replace(/[\p{Pd}−]/gu, "-");
}
