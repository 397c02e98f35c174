import { hashParts } from "../../values/hash.ts";
import { canonicalJson } from "../../values/json.ts";
import type { Job } from "../pipeline.ts";

export const NOT_CONFIRMED = "NOT_CONFIRMED";

/** Names one call with its canonical arguments. It is no secret: the caller who sends it is trusted. */
export function confirmationToken({ contract, request }: Job, value: unknown): string {
  return hashParts(contract.name, request.tool ?? contract.tool ?? "", canonicalJson(value)).slice(0, 32);
}
