import { defineContract } from "assay-gate";
import { anyJsonExample } from "./examples.ts";

export default defineContract({
  name: "any-json",
  version: 1,
  description: "One whole JSON object or array, from a response that finished.",
  schema: { type: ["object", "array"] },
  allowProse: true,
  example: anyJsonExample,
});
