import type { JSX } from "preact";
import type { ValidationRequest } from "../../../engine/request/request.ts";
import type { Review } from "../../../server/reviews/present.ts";
import { stringifyJson } from "../../../values/json.ts";
import { Badge, Status } from "../kit/parts.tsx";
import { hasSource, marksFor, SourceView } from "../source/source-view.tsx";
import { AnnotatedValue } from "./annotated.tsx";
import { answerIn } from "./answer.ts";

type Shown = Review["escalation"];

function Judged({ request, verdict }: { request: ValidationRequest | undefined; verdict: Shown }): JSX.Element {
  const shadow = (verdict.shadow ?? []).map((finding) => ({
    ...finding,
    severity: "warn" as const,
    message: `In shadow: ${finding.message}`,
  }));
  return (
    <>
      {verdict.tool && (
        <p>
          <Status of={verdict.decision} /> <code>{verdict.tool}</code>
        </p>
      )}
      <AnnotatedValue
        value={verdict.value ?? (request && answerIn(request, verdict.toolCallId))}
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
    </>
  );
}

/** Without its request, a stopped verdict has only its findings to show. */
export function VerdictDetails({
  request,
  verdict,
}: {
  request: ValidationRequest | undefined;
  verdict: Shown;
}): JSX.Element {
  const parts = verdict.calls?.length ? verdict.calls : [verdict];
  const marks = marksFor(
    parts.flatMap(({ evidence }) => evidence),
    verdict.findings,
  );
  return (
    <div class="details">
      {parts.map((part) => (
        <Judged key={part.id} request={request} verdict={part} />
      ))}
      {request && hasSource(request) && <SourceView request={request} marks={marks} />}
    </div>
  );
}
