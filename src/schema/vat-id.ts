import type * as z from "zod";
import { canonicalIdentifier } from "../values/identifier.ts";
import { textField } from "./fields.ts";
import * as checks from "./vat-checks.ts";

const CHECKS = new Map(Object.entries(checks));

function canonicalVatId(text: string): string | undefined {
  const compact = canonicalIdentifier(text).replace(/[-./]/g, "").replace(/^GR/, "EL");
  // A Swiss number may end in the letters for "VAT" in one of three languages.
  const swiss = /^(CHE\d{9})(?:MWST|TVA|IVA)?$/.exec(compact)?.[1];
  if (swiss) return checks.CH(swiss).isValid ? swiss : undefined;
  const prefix = compact.slice(0, 2);
  const result = CHECKS.get(prefix)?.(compact.slice(2));
  return result?.isValid ? prefix + result.compact : undefined;
}

/**
 * A VAT number of the EU, the UK, Norway, Switzerland or Andorra, with its country's prefix and a valid check digit.
 * @example z.strictObject({ supplierId: vatId() })
 */
export function vatId(): z.ZodType<string, string> {
  return textField(
    "a VAT number with its country's prefix and a valid check digit",
    { format: "vat-id" },
    canonicalVatId,
  );
}
