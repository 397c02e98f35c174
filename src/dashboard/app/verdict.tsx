import type { JSX } from "preact";
import type { ValidationRequest } from "../../engine/request/request.ts";
import { textOfSource } from "../../engine/request/text-of-source.ts";
import type { Review } from "../../server/reviews/routes.ts";
import { stringifyJson } from "../../values/json.ts";
import { AnnotatedValue, MarkedSource } from "./annotated.tsx";
import { answerIn } from "./answer.ts";
import { Badge } from "./parts.tsx";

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
      {request.source && <MarkedSource source={textOfSource(request.source)} evidence={verdict.evidence} />}
    </div>
  );
}
