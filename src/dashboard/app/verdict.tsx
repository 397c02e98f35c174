import type { JSX } from "preact";
import type { ValidationRequest } from "../../engine/request.ts";
import type { Review } from "../../http/routes/reviews.ts";
import { readResponse } from "../../providers/read-response.ts";
import { stringifyJson } from "../../values/json.ts";
import { parseJson } from "../../values/parse-json.ts";
import { unwrap } from "../../values/unwrap.ts";
import { AnnotatedValue, MarkedSource } from "./annotated.tsx";
import { Badge } from "./parts.tsx";

/** The model's answer as a value where it is JSON, and otherwise as its text. */
export function answerIn({ output, response }: ValidationRequest, toolCallId: string | undefined): unknown {
  const choice = response ? readResponse(response).choices[0] : undefined;
  const answer = choice
    ? ((choice.toolCalls.find(({ id }) => id === toolCallId) ?? choice.toolCalls[0])?.input ?? choice.content)
    : output;
  if (typeof answer !== "string") return answer;
  const found = unwrap(answer);
  return parseJson("json" in found ? found.json : answer, () => {}) ?? answer;
}

export function VerdictDetails({
  request,
  verdict,
}: {
  request: ValidationRequest;
  verdict: Review["escalation"];
}): JSX.Element {
  const shadow = (verdict.shadow ?? []).map((finding) => ({
    ...finding,
    severity: "warn" as const,
    message: `In shadow: ${finding.message}`,
  }));
  return (
    <div class="details">
      <AnnotatedValue
        value={verdict.value ?? answerIn(request, verdict.toolCallId)}
        notes={[...verdict.findings, ...shadow]}
      />
      {verdict.repairs.map(({ rule, path, before, after }) => (
        <p key={rule + path + before}>
          <Badge tone="repair">repaired</Badge> <code>{rule}</code> {path} {stringifyJson(before)} →{" "}
          {stringifyJson(after)}
        </p>
      ))}
      {verdict.notices?.map(({ rule, code, message }) => (
        <p key={rule + code} class="quiet">
          <code>{rule}</code> {message}
        </p>
      ))}
      {request.source && <MarkedSource source={request.source} evidence={verdict.evidence} />}
    </div>
  );
}
