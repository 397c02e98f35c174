import * as z from "zod";
import { parseBody } from "../../engine/request/parse-body.ts";
import { parseWith, requestSchema } from "../../engine/request/request.ts";
import { parseVerdict, verdictSchema } from "../../engine/verdict/verdict.ts";
import { LIMITS } from "../../values/limits.ts";
import { parseJsonOrThrow } from "../../values/parse-json.ts";
import { orThrow } from "../../values/problem.ts";
import { isoTime } from "../../values/time.ts";
import { readText } from "../http/body.ts";
import { type Call, EVERYONE, param, type Route, route } from "../http/route.ts";
import { type Correction, decideReview, noSuchReview } from "./decide.ts";
import { type Act, callReviews, type ReviewSummary, type StoredReview } from "./reviews.ts";

const statusSchema = z.enum(["pending", "approved", "rejected"]);

const summarySchema = z
  .object({
    id: z.string(),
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
        result: z.string().optional(),
      }),
    ),
  })
  .meta({ id: "ReviewSummary" });

const reviewSchema = summarySchema
  .extend({
    escalation: verdictSchema,
    verdict: verdictSchema.optional().describe("Of the latest approval. Act on its value once the status is approved"),
    request: requestSchema.optional().describe("For reviewers and admins only"),
  })
  .meta({ id: "Review" });

const listSchema = z.object({
  reviews: z.array(summarySchema),
  next: z.int().optional().describe("Pass it as `after` for the next page"),
});

/**
 * An escalation, and what reviewers have made of it.
 * @example const { status, verdict } = await client.getReview(escalated.review.id);
 */
export type Review = z.infer<typeof reviewSchema>;
export type ReviewList = z.infer<typeof listSchema>;

const reasonSchema = z.strictObject({ reason: z.string().trim().min(1).max(2_000) });
const correctionSchema = reasonSchema.extend({ output: z.unknown().describe("Replaces the model's answer") });

function summarise({ id, contract, status, rules, created, history }: ReviewSummary): z.infer<typeof summarySchema> {
  return { id, contract, status, rules, createdAt: isoTime(created), history };
}

function present({ caller }: Call, review: StoredReview): Review {
  return {
    ...summarise(review),
    escalation: parseVerdict(review.verdict),
    verdict: review.outcome ? parseVerdict(review.outcome) : undefined,
    request: caller.role === "caller" ? undefined : (parseJsonOrThrow(review.request) as Review["request"]),
  };
}

async function decide(call: Call, action: Act["action"], reason: string, correction?: Correction): Promise<Review> {
  const act = { action, by: call.caller.name, at: isoTime(Date.now()), reason };
  return present(call, await decideReview(call.runtime, call.access, param(call, "id"), act, correction));
}

const decision = (action: Act["action"], summary: string) =>
  ({
    id: `${action}Review`,
    method: "POST",
    path: `/v1/reviews/{id}/${action}`,
    summary,
    roles: ["reviewer"],
    body: reasonSchema,
    response: reviewSchema,
  }) as const;

export const reviewRoutes: Route[] = [
  route(
    {
      id: "listReviews",
      method: "GET",
      path: "/v1/reviews",
      summary: "List reviews, oldest first",
      roles: ["reviewer"],
      query: z.strictObject({
        status: statusSchema.default("pending"),
        contract: z.string().optional(),
        after: z.coerce.number().int().min(0).default(0),
        limit: z.coerce.number().int().min(1).max(200).default(50),
      }),
      response: listSchema,
    },
    async ({ access, query: { status, contract, after, limit } }) => {
      const page = await callReviews(access, (reviews) => reviews.list(status, contract, after, limit));
      return { reviews: page.map(summarise), next: page.length === limit ? page.at(-1)?.position : undefined };
    },
  ),
  route(
    {
      id: "getReview",
      method: "GET",
      path: "/v1/reviews/{id}",
      summary: "Read a review, or poll for its outcome",
      roles: EVERYONE,
      response: reviewSchema,
    },
    async (call) =>
      present(
        call,
        orThrow((await callReviews(call.access, (reviews) => reviews.read(param(call, "id")))) ?? noSuchReview()),
      ),
  ),
  route(decision("approve", "Check the output again, waive its escalations, and claim it"), (call) =>
    decide(call, "approve", call.body.reason),
  ),
  route(decision("reject", "Close a review without accepting it"), (call) => decide(call, "reject", call.body.reason)),
  {
    ...decision("correct", "Approve another output in place of the model's"),
    body: correctionSchema,
    async handle(call) {
      const { body, flaws } = parseBody(await readText(call.c, LIMITS.requestBytes));
      const { reason, output } = parseWith(correctionSchema, body);
      return decide(call, "correct", reason, { output, flaw: flaws.get(undefined) });
    },
  },
];
