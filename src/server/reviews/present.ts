import * as z from "zod";
import { requestSchema } from "../../engine/request/request.ts";
import { findingSchema, parseVerdict, verdictSchema } from "../../engine/verdict/verdict.ts";
import { parseJsonOrThrow } from "../../values/parse-json.ts";
import { orThrow } from "../../values/problem.ts";
import { isoTime } from "../../values/time.ts";
import { bringUpToDate } from "../claims/claim-verdicts.ts";
import type { Call } from "../http/route.ts";
import { gistSchema } from "./gist.ts";
import { triedIn, waivedByApproval } from "./shown.ts";
import type { ReviewSummary, StoredReview } from "./stored-review.ts";

export const statusSchema = z.enum(["pending", "approved", "rejected"]);

const summarySchema = z
  .object({
    id: z.string(),
    position: z.int().describe("As `after`, it lists those that follow"),
    gist: gistSchema.optional(),
    contract: z.string(),
    status: statusSchema,
    rules: z.array(z.string()).describe("The rules that escalated"),
    createdAt: z.string(),
    history: z.array(
      z.object({
        action: z.enum(["approve", "correct", "reject"]),
        by: z.string(),
        at: z.string(),
        reason: z.string(),
        holdsShownThrough: z.string().optional(),
        figures: z.record(z.string(), z.string()).optional(),
        changes: z
          .array(z.object({ path: z.string(), before: z.unknown().optional(), after: z.unknown().optional() }))
          .optional(),
        result: z.string().optional(),
      }),
    ),
  })
  .meta({ id: "ReviewSummary" });

export const reviewSchema = summarySchema
  .extend({
    escalation: verdictSchema,
    verdict: verdictSchema.optional().describe("Of the latest try to approve. Act only if it has a value"),
    correction: z
      .unknown()
      .optional()
      .describe("The output of that try, if it was corrected. For reviewers and admins only"),
    waives: z.array(findingSchema).describe("All that approving the model's own output would waive"),
    rejections: z
      .array(summarySchema)
      .describe("Rejected or corrected reviews of the same operation, source or output"),
    request: requestSchema.optional().describe("For reviewers and admins only"),
  })
  .meta({ id: "Review" });

export const listSchema = z.object({
  reviews: z.array(summarySchema),
  counts: z.record(z.string(), z.int()).describe("How many of each contract have this status and match the search"),
  next: z.int().optional().describe("Pass it as `after` for the next page"),
});

/**
 * An escalation, and what reviewers have made of it.
 * @example const { status, verdict } = await client.getReview(escalated.review.id);
 */
export type Review = z.infer<typeof reviewSchema>;
export type ReviewList = z.infer<typeof listSchema>;

export function summarise({
  id,
  position,
  gist,
  contract,
  status,
  rules,
  created,
  history,
}: ReviewSummary): z.infer<typeof summarySchema> {
  return { id, position, gist, contract, status, rules, createdAt: isoTime(created), history };
}

export async function present({ caller, access }: Call, review: StoredReview): Promise<Review> {
  const [verdict] = review.outcome ? await bringUpToDate(access, [parseVerdict(review.outcome)]) : [];
  const isReviewer = caller.role !== "caller";
  return {
    ...summarise(review),
    escalation: parseVerdict(review.verdict),
    verdict: verdict && orThrow(verdict),
    correction: isReviewer ? triedIn(review)?.correction?.output : undefined,
    waives: review.status === "pending" ? waivedByApproval(review) : [],
    rejections: review.rejections.map(summarise),
    request: isReviewer ? (parseJsonOrThrow(review.request) as Review["request"]) : undefined,
  };
}
