import * as z from "zod";
import { type ProblemBody, type ProblemCode, STATUSES } from "../../values/problem.ts";

export const problemSchema: z.ZodType<ProblemBody> = z
  .object({
    type: z.string(),
    title: z.string(),
    status: z.int(),
    code: z.enum(Object.keys(STATUSES) as ProblemCode[]),
    detail: z.string(),
    retryAfter: z.int().optional().describe("How many seconds to wait, where a store is overloaded"),
  })
  .meta({ id: "Problem" });
