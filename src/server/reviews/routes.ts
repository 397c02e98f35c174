import * as z from "zod";
import { parseBody } from "../../engine/request/parse-body.ts";
import { parseWith } from "../../engine/request/request.ts";
import { findingSchema } from "../../engine/verdict/verdict.ts";
import { isDecimalText } from "../../values/decimal.ts";
import { LIMITS } from "../../values/limits.ts";
import { orThrow, Problem } from "../../values/problem.ts";
import { isoTime, parseTime } from "../../values/time.ts";
import { readText } from "../http/body.ts";
import { type Call, EVERYONE, param, type Route, route } from "../http/route.ts";
import { checkedSchema, checkReview } from "./check.ts";
import { decideReview, noSuchReview } from "./decide.ts";
import { formOf, formSchema } from "./form.ts";
import { listSchema, present, type Review, reviewSchema, statusSchema, summarise } from "./present.ts";
import type { Correction } from "./recheck.ts";
import { callReviews } from "./reviews.ts";
import type { Act, StoredReview } from "./stored-review.ts";

const reasonSchema = z.strictObject({ reason: z.string().trim().min(1).max(2_000) });
const approvalSchema = reasonSchema.extend({
  seen: z.int().min(0).optional().describe("How many entries the review's history had when you looked at it"),
  accepts: z
    .array(findingSchema)
    .optional()
    .describe("The escalating findings that `check` showed you for this output"),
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

const checkSchema = z.strictObject({ output: z.unknown().optional() });

function isPastInstant(text: string): boolean {
  const time = parseTime(text);
  return time?.offsetMinutes !== undefined && time.epochMs <= Date.now();
}

async function reviewAt(call: Call): Promise<StoredReview> {
  const review = await callReviews(call.access, (reviews) => reviews.read(param(call, "id")));
  return orThrow(review ?? noSuchReview());
}

/** An output's flaws, such as a key that is given twice, are lost once it is parsed. */
async function bodyWithOutput<Body>(call: Call, schema: z.ZodType<Body>): Promise<[Body, Correction["flaw"]]> {
  const { body, flaws } = parseBody(await readText(call.c, LIMITS.requestBytes));
  return [parseWith(schema, body), flaws.get(undefined)];
}

async function decide(
  call: Call,
  action: Act["action"],
  body: z.infer<typeof approvalSchema>,
  correction?: Correction,
): Promise<Review> {
  const { reason, seen, accepts, holdsShownThrough, figures } = body;
  if (figures && !holdsShownThrough) throw new Problem("INVALID_REQUEST", "`figures` needs `holdsShownThrough`.");
  const act = { action, by: call.caller.name, at: isoTime(Date.now()), reason, holdsShownThrough, figures };
  return present(
    call,
    await decideReview(call.runtime, call.access, { id: param(call, "id"), act, correction, seen, accepts }),
  );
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
        search: z.string().max(200).optional().describe("Words of its summary, doubt, id, contract or rules"),
        after: z.coerce.number().int().min(0).default(0),
        limit: z.coerce.number().int().min(1).max(200).default(50),
      }),
      response: listSchema,
    },
    async ({ access, query }) => {
      // One more, so that the last page does not point to an empty one.
      const { page, counts } = await callReviews(access, (reviews) =>
        reviews.list({ ...query, limit: query.limit + 1 }),
      );
      const listed = page.slice(0, query.limit);
      return {
        reviews: listed.map(summarise),
        counts,
        next: page.length > query.limit ? listed.at(-1)?.position : undefined,
      };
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
    async (call) => present(call, await reviewAt(call)),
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
      const [{ output, ...approval }, flaw] = await bodyWithOutput(call, correctionSchema);
      return decide(call, "correct", approval, { output, flaw });
    },
  },
  {
    id: "checkReview",
    method: "POST",
    path: "/v1/reviews/{id}/check",
    summary: "Say what the rules find now, in the model's output or in a correction. It decides nothing",
    roles: ["reviewer"],
    body: checkSchema,
    response: checkedSchema,
    async handle(call) {
      const [{ output }, flaw] = await bodyWithOutput(call, checkSchema);
      return checkReview(call, await reviewAt(call), output === undefined ? undefined : { output, flaw });
    },
  },
  route(
    {
      id: "getReviewForm",
      method: "GET",
      path: "/v1/reviews/{id}/form",
      summary: "What a screen needs to correct the output: its schema, and the values that its source prints",
      roles: ["reviewer"],
      response: formSchema,
    },
    async (call) => formOf(call.runtime.catalog, await reviewAt(call)),
  ),
];
