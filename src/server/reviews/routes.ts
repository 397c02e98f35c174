import * as z from "zod";
import { parseBody } from "../../engine/request/parse-body.ts";
import { parseWith, requestSchema } from "../../engine/request/request.ts";
import { findingSchema, parseVerdict, verdictSchema } from "../../engine/verdict/verdict.ts";
import { isDecimalText } from "../../values/decimal.ts";
import { LIMITS } from "../../values/limits.ts";
import { parseJsonOrThrow } from "../../values/parse-json.ts";
import { orThrow, Problem } from "../../values/problem.ts";
import { isoTime, parseTime } from "../../values/time.ts";
import { bringUpToDate } from "../claims/claim-verdicts.ts";
import { readText } from "../http/body.ts";
import { type Call, EVERYONE, param, type Route, route } from "../http/route.ts";
import { decideReview, noSuchReview } from "./decide.ts";
import type { Correction } from "./recheck.ts";
import { callReviews } from "./reviews.ts";
import { triedIn, waivedByApproval } from "./shown.ts";
import type { Act, ReviewSummary, StoredReview } from "./stored-review.ts";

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
        holdsShownThrough: z.string().optional(),
        figures: z.record(z.string(), z.string()).optional(),
        result: z.string().optional(),
      }),
    ),
  })
  .meta({ id: "ReviewSummary" });

const reviewSchema = summarySchema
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
const approvalSchema = reasonSchema.extend({
  seen: z.int().min(0).optional().describe("How many entries the review's history had when you looked at it"),
  holdsShownThrough: z
    .string()
    .refine(isPastInstant, "Expected a time in the past, with its offset.")
    .optional()
    .describe("Your word that the source shows every hold that was completed by this time"),
  figures: z
    .record(z.string().max(500), z.string().refine(isDecimalText, 'Expected a plain decimal number such as "1234.50".'))
    .optional()
    .describe("With `holdsShownThrough`, for each balance in the context, by its id: what the source says is left now"),
});
const correctionSchema = approvalSchema.extend({ output: z.unknown().describe("Replaces the model's answer") });

function isPastInstant(text: string): boolean {
  const time = parseTime(text);
  return time?.offsetMinutes !== undefined && time.epochMs <= Date.now();
}

function summarise({ id, contract, status, rules, created, history }: ReviewSummary): z.infer<typeof summarySchema> {
  return { id, contract, status, rules, createdAt: isoTime(created), history };
}

async function present({ caller, access }: Call, review: StoredReview): Promise<Review> {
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

async function decide(
  call: Call,
  action: Act["action"],
  body: z.infer<typeof approvalSchema>,
  correction?: Correction,
): Promise<Review> {
  const { reason, seen, holdsShownThrough, figures } = body;
  if (figures && !holdsShownThrough) throw new Problem("INVALID_REQUEST", "`figures` needs `holdsShownThrough`.");
  const act = { action, by: call.caller.name, at: isoTime(Date.now()), reason, holdsShownThrough, figures };
  return present(call, await decideReview(call.runtime, call.access, { id: param(call, "id"), act, correction, seen }));
}

const decision = (action: Act["action"], summary: string) =>
  ({
    id: `${action}Review`,
    method: "POST",
    path: `/v1/reviews/{id}/${action}`,
    summary,
    roles: ["reviewer"],
    body: approvalSchema,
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
    async (call) => {
      const review = await callReviews(call.access, (reviews) => reviews.read(param(call, "id")));
      return present(call, orThrow(review ?? noSuchReview()));
    },
  ),
  route(decision("approve", "Check the output again, waive its escalations, and claim it"), (call) =>
    decide(call, "approve", call.body),
  ),
  route({ ...decision("reject", "Close a review without accepting it"), body: reasonSchema }, (call) =>
    decide(call, "reject", call.body),
  ),
  {
    ...decision("correct", "Approve another output in place of the model's"),
    body: correctionSchema,
    async handle(call) {
      const { body, flaws } = parseBody(await readText(call.c, LIMITS.requestBytes));
      const { output, ...approval } = parseWith(correctionSchema, body);
      return decide(call, "correct", approval, { output, flaw: flaws.get(undefined) });
    },
  },
];
