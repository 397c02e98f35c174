import { defineContract } from "assay-gate";
import * as z from "zod";
import { triageExample } from "./examples.ts";

export default defineContract({
  name: "triage",
  version: 1,
  description: "The category and urgency of a support ticket, backed by quotes from it.",
  schema: z.strictObject({
    category: z.enum(["billing", "bug", "account", "shipping", "other"]),
    urgency: z.enum(["low", "medium", "high"]),
    evidence: z.array(z.string()).max(3).describe("Up to three passages of the ticket, word for word"),
    needsHuman: z.boolean(),
  }),
  rules: (rule) => [
    rule.quoted("quotes-in-ticket", "evidence[]"),
    rule.assert("no-human-needed", rule.is("needsHuman", false), {
      severity: "escalate",
      message: "The model asks for a person.",
    }),
  ],
  private: ["evidence"],
  watch: ["category", "urgency"],
  example: triageExample,
});
