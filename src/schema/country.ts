import { iso31661 } from "iso-3166";
import type * as z from "zod";
import { canonicalIdentifier } from "../values/identifier.ts";
import { textField } from "./fields.ts";

/**
 * An ISO 3166-1 country in any of its three codes, as the two-letter one.
 *
 * @example
 * z.object({ shipTo: country() }); // "de", "DEU" and "276" become "DE"
 */
export function country(): z.ZodType<string, string> {
  const codes = new Map(
    iso31661.flatMap(({ alpha2, alpha3, numeric }) => [alpha2, alpha3, numeric].map((code) => [code, alpha2])),
  );
  return textField("an ISO 3166-1 country code", { format: "country" }, (text) => codes.get(canonicalIdentifier(text)));
}
