import { type CountryCode, parsePhoneNumberFromString } from "libphonenumber-js/min";
import type * as z from "zod";
import { textField } from "./fields.ts";

/**
 * A phone number, in E.164. Without `defaultCountry`, a number must carry its country code.
 *
 * @example
 * z.object({ mobile: phone({ defaultCountry: "US" }) }); // "(213) 373-4253" becomes "+12133734253"
 */
export function phone({ defaultCountry }: { defaultCountry?: CountryCode } = {}): z.ZodType<string, string> {
  return textField("a phone number with its country code and no extension", { format: "phone" }, (text) => {
    const number = parsePhoneNumberFromString(text.normalize("NFKC").trim(), { defaultCountry, extract: false });
    // E.164 has no place for an extension, and nothing is dropped silently.
    return number?.isValid() && !number.ext ? number.number : undefined;
  });
}
