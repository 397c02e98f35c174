import { euVat, stdnum, type Validator } from "stdnum";
import type * as z from "zod";
import { canonicalIdentifier } from "../values/identifier.ts";
import { textField } from "./fields.ts";

/** By the prefix that a VAT id carries, which for Greece and Northern Ireland is not the country's code. */
function validatorsFor(prefix: string): Validator[] {
  const others: Record<string, (Validator | undefined)[]> = {
    EL: euVat.GR ?? [],
    GB: [stdnum.GB?.vat],
    XI: [stdnum.GB?.vat],
    NO: [stdnum.NO?.mva],
  };
  return (others[prefix] ?? euVat[prefix] ?? []).filter((validator) => validator !== undefined);
}

function canonicalVatId(text: string): string | undefined {
  const compact = canonicalIdentifier(text).replace(/[-./]/g, "").replace(/^GR/, "EL");
  // A Swiss number may end in the letters for "VAT" in one of three languages.
  const swiss = /^(CHE\d{9})(?:MWST|TVA|IVA)?$/.exec(compact)?.[1];
  if (swiss) return stdnum.CH?.uid?.validate(swiss).isValid ? swiss : undefined;
  const prefix = compact.slice(0, 2);
  const results = validatorsFor(prefix).map((validator) => validator.validate(compact.slice(2)));
  const valid = results.find((result) => result.isValid);
  return valid && prefix + valid.compact;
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
