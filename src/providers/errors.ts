import { isAbsent } from "../values/json.ts";
import { type Body, type Ending, endings, objectAt, objectsIn } from "./provider.ts";

// Providers put their word for an error in `code`, `type` or `status`; Workers AI uses numbers.
const codeEnding = endings(
  {
    "refused no": [
      "content_filter",
      "content_policy_violation",
      "ResponsibleAIPolicyViolation",
      "DataInspectionFailed",
      "data_inspection_failed",
      "bio_policy",
      "image_content_policy_violation",
    ],
    "failed same": [
      "server_error",
      "rate_limit_exceeded",
      "vector_store_timeout",
      "tool_use_failed",
      "rate_limit_error",
      "overloaded_error",
      "timeout_error",
      "RESOURCE_EXHAUSTED",
      "3007",
      "3008",
      "3040",
    ],
    "failed no": ["insufficient_quota", "authentication_error", "billing_error", "permission_error", "3036"],
  },
  "unknown no",
);

const statusIn = (code: unknown): number =>
  typeof code !== "object" && /^[45]\d\d$/.test(String(code)) ? Number(code) : 0;

function statusEnding(status: number, type: unknown): Ending {
  const isPassing = [408, 409, 429].includes(status) || status >= 500 || (!status && type === "api_error");
  const advice = isPassing ? "same" : [401, 402, 403].includes(status) ? "no" : "change";
  return { state: "failed", advice, reason: status ? `HTTP ${status}` : undefined };
}

/** How an error body ends, or undefined if the body is not an error. Some providers send errors with HTTP 200. */
export function errorEnding(body: Body, httpStatus = 0): Ending | undefined {
  const isError = !isAbsent(body.error) || body.success === false || body.object === "error" || httpStatus >= 400;
  if (!isError) return undefined;
  const error = { ...body, ...objectsIn(body.errors)[0], ...objectAt(body, "error") };
  const status = httpStatus >= 400 ? httpStatus : statusIn(error.code);
  // OpenRouter lists the moderation's reasons.
  const isModerated = status === 403 && Array.isArray(objectAt(error, "metadata").reasons);
  const words = [
    isModerated && "content_filter",
    objectAt(error, "innererror").code,
    error.code,
    error.type,
    error.status,
  ];
  return words.map(codeEnding).find(({ state }) => state !== "unknown") ?? statusEnding(status, error.type);
}
