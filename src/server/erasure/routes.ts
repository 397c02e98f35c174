import * as z from "zod";
import { NAME_PATTERN } from "../../values/name.ts";
import { Problem } from "../../values/problem.ts";
import { type Route, route } from "../http/route.ts";
import { countsSchema, eraseSubject, eraseVerdict } from "./erase.ts";

const erasureSchema = z.strictObject({
  subject: z
    .union([z.string().trim().min(1).max(500), z.int()])
    .optional()
    .describe("The value of a contract's `subject` field"),
  contract: z
    .string()
    .max(64)
    .regex(NAME_PATTERN, "Expected a name without its version.")
    .optional()
    .describe("With `subject`: only this one's"),
  verdictId: z
    .string()
    .toLowerCase()
    .regex(/^[\da-f-]{36}(?:-[a-z]+){0,2}$/, "Expected a verdict's id.")
    .optional()
    .describe("In place of `subject`"),
});

export type ErasureRequest = z.input<typeof erasureSchema>;

export const erasureRoutes: Route[] = [
  route(
    {
      id: "erase",
      method: "POST",
      path: "/v1/erasures",
      summary: "Erase a subject's content everywhere, or one verdict's",
      roles: [],
      body: erasureSchema,
      response: countsSchema,
    },
    (call) => {
      const { subject, contract, verdictId } = call.body;
      if (subject !== undefined && verdictId === undefined) return eraseSubject(call, String(subject), contract);
      if (verdictId !== undefined && subject === undefined && contract === undefined)
        return eraseVerdict(call, verdictId);
      throw new Problem("INVALID_REQUEST", "Send `subject`, perhaps with `contract`, or else `verdictId`.");
    },
  ),
];
