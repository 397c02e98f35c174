import { isValidIBAN } from "ibantools";
import type * as z from "zod";
import { canonicalIdentifier } from "../values/identifier.ts";
import { textField } from "./fields.ts";

/**
 * A bank account number with the right length and checksum for its country, in capitals and without spaces.
 * @example z.strictObject({ payTo: iban() })
 */
export function iban(): z.ZodType<string, string> {
  return textField("an IBAN with a valid checksum", { format: "iban" }, (text) => {
    const compact = canonicalIdentifier(text).replace(/^IBAN:?|[-.]/g, "");
    return isValidIBAN(compact) ? compact : undefined;
  });
}
