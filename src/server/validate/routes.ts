import * as z from "zod";
import { parseBody, parseRequest } from "../../engine/request/parse-body.ts";
import { type CheckedRequest, checkRequest, parseWith, requestSchema } from "../../engine/request/request.ts";
import { verdictSchema } from "../../engine/verdict/verdict.ts";
import { LIMITS } from "../../values/limits.ts";
import { attempt, orThrow, Problem } from "../../values/problem.ts";
import { readText } from "../http/body.ts";
import { idempotencyKeyOf } from "../http/headers.ts";
import { problemSchema } from "../http/problem-schema.ts";
import { type Call, EVERYONE, type Route, servedOf } from "../http/route.ts";
import { mapSome } from "../platform/batch.ts";
import { validateAll } from "./validate.ts";

const itemsSchema = z.strictObject({ items: z.custom<unknown[]>(Array.isArray, "Expected a list") });

function permitted({ caller }: Call, request: CheckedRequest): CheckedRequest {
  if (caller.role !== "reviewer" || (request.dryRun && !request.idempotencyKey)) return request;
  throw new Problem("FORBIDDEN", "A reviewer key may only make dry runs.");
}

export const validateRoutes: Route[] = [
  {
    id: "validate",
    method: "POST",
    path: "/v1/contracts/{name}/validate",
    summary: "Judge one output, or each call of an agent's turn",
    roles: EVERYONE,
    body: requestSchema,
    response: verdictSchema,
    async handle(call) {
      const served = servedOf(call);
      const request = parseRequest(await readText(call.c, LIMITS.requestBytes));
      const header = call.c.req.header("idempotency-key");
      if (header !== undefined) {
        const key = idempotencyKeyOf(header);
        if ((request.idempotencyKey ?? key) !== key)
          throw new Problem("INVALID_REQUEST", "Idempotency-Key and `idempotencyKey` differ.");
        request.idempotencyKey = key;
      }
      const [reply] = await validateAll(call, served, [permitted(call, request)]);
      return orThrow(reply);
    },
  },
  {
    id: "validateBatch",
    method: "POST",
    path: "/v1/contracts/{name}/validate/batch",
    summary: "Judge many outputs, in order",
    roles: EVERYONE,
    body: z.strictObject({ items: z.array(requestSchema).max(LIMITS.batchItems) }),
    response: z.object({ results: z.array(z.union([verdictSchema, problemSchema])) }),
    async handle(call) {
      const served = servedOf(call);
      if (call.c.req.header("idempotency-key") !== undefined) {
        throw new Problem(
          "INVALID_REQUEST",
          "In a batch, give each item its own `idempotencyKey` instead of the header.",
        );
      }
      const { body, flaws } = parseBody(await readText(call.c, LIMITS.batchBytes), "items", true);
      const { items } = parseWith(itemsSchema, body);
      if (items.length > LIMITS.batchItems)
        throw new Problem("TOO_LARGE", `The batch is past the limit of ${LIMITS.batchItems} items.`);

      const checked = items.map((item, index) => attempt(() => permitted(call, checkRequest(item, flaws.get(index)))));
      const isRequest = (item: CheckedRequest | Problem): item is CheckedRequest => !(item instanceof Problem);
      const results = await mapSome(checked, isRequest, (requests) => validateAll(call, served, requests));
      return { results };
    },
  },
];
