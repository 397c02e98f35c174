import { isAbsent } from "../values/json.ts";
import { endingLookup } from "./endings.ts";
import { type Body, type Ending, objectAt, objectsIn, type ProviderAdvice } from "./provider.ts";

// Providers put their word for an error in `code`, `type` or `status`; Workers AI uses numbers.
const codeEnding = endingLookup(
  [
    {
      state: "refused",
      advice: "no",
      reasons: [
        "content_filter",
        "content_policy_violation",
        "ResponsibleAIPolicyViolation",
        "DataInspectionFailed",
        "data_inspection_failed",
        "bio_policy",
        "misalignment_policy_violation",
        "image_content_policy_violation",
      ],
    },
    {
      state: "failed",
      advice: "same",
      reasons: [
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
    },
    {
      state: "failed",
      advice: "no",
      reasons: ["insufficient_quota", "authentication_error", "billing_error", "permission_error", "3036"],
    },
  ],
  { state: "unknown", advice: "no" },
);

/** Some providers give the HTTP status as the error's code. */
function statusIn(code: unknown): number | undefined {
  const isStatus = typeof code !== "object" && /^[45]\d\d$/.test(String(code));
  return isStatus ? Number(code) : undefined;
}

function adviceFor(status: number): ProviderAdvice {
  const isTemporary = [408, 409, 429].includes(status) || status >= 500;
  if (isTemporary) return "same";
  const isDenied = [401, 402, 403].includes(status);
  return isDenied ? "no" : "change";
}

/** For an error that has none of the words above. */
function statusEnding(status: number | undefined, type: unknown): Ending {
  if (status !== undefined) return { state: "failed", advice: adviceFor(status), reason: `HTTP ${status}` };
  return { state: "failed", advice: type === "api_error" ? "same" : "change", reason: undefined };
}

/** How an error body ends, or undefined if the body is not an error. Some providers send errors with HTTP 200. */
export function errorEnding(body: Body, httpStatus = 0): Ending | undefined {
  const isError = !isAbsent(body.error) || body.success === false || body.object === "error" || httpStatus >= 400;
  if (!isError) return undefined;
  const error = { ...body, ...objectsIn(body.errors)[0], ...objectAt(body, "error") };
  const status = httpStatus >= 400 ? httpStatus : statusIn(error.code);
  // OpenRouter lists the moderation's reasons.
  const isModerated = status === 403 && Array.isArray(objectAt(error, "metadata").reasons);
  if (isModerated) return codeEnding("content_filter");
  const words = [objectAt(error, "innererror").code, error.code, error.type, error.status];
  return words.map(codeEnding).find(({ state }) => state !== "unknown") ?? statusEnding(status, error.type);
}
