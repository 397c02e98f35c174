import { Fragment, type JSX } from "preact";
import type { Finding, NamedClaim } from "../../engine/verdict/verdict.ts";
import type { Claim } from "../../server/claims/present.ts";
import type { Review } from "../../server/reviews/routes.ts";
import { distinctBy } from "../../values/collections.ts";
import { stringifyJson } from "../../values/json.ts";
import { useApi } from "./api.ts";
import { Await, Badge, Card, when } from "./parts.tsx";
import { ReviewDecision } from "./review-decision.tsx";
import { VerdictDetails } from "./verdict.tsx";

export const TONES = { pending: "escalate", approved: "pass", rejected: "block" };

function History({ history }: Pick<Review, "history">): JSX.Element {
  return (
    <>
      {history.map(({ action, by, at, reason, result }) => (
        <p key={at}>
          <strong>{by}</strong> chose {action} on {when(at)}: {reason} <Badge>{result}</Badge>
        </p>
      ))}
    </>
  );
}

function SimilarValue({ claimKey }: { claimKey: string }): JSX.Element {
  const { data } = useApi<Claim>(`/v1/claims/${claimKey}`);
  return <p class="quiet">{data?.value !== undefined && <code>{stringifyJson(data.value)}</code>}</p>;
}

function NamedClaims({ findings }: { findings: Finding[] }): JSX.Element {
  const line = ({ verdictId, status, createdAt, amount }: NamedClaim): JSX.Element => (
    <p key={verdictId}>
      <Badge>{status}</Badge> {amount} accepted on {when(createdAt)} in verdict <code>{verdictId}</code>
    </p>
  );
  return (
    <div class="details">
      {findings.map(({ code, path, claims = [] }) => (
        <Fragment key={code + path}>
          {claims.map(line)}
          {code === "POSSIBLE_DUPLICATE" && claims[0] && <SimilarValue claimKey={claims[0].key} />}
        </Fragment>
      ))}
    </div>
  );
}

/** The model's output with all that Approve would waive, and apart from it the latest try with what that met. */
function Outputs({ review }: { review: Review }): JSX.Element {
  const { request = {}, escalation, verdict, correction, waives, status } = review;
  const isCorrected = verdict !== undefined && correction !== undefined;
  const findings = [...escalation.findings, ...waives, ...(isCorrected ? [] : (verdict?.findings ?? []))];
  const distinct = distinctBy(findings, (finding) => stringifyJson(finding));
  const isApprovedAsItWas = status === "approved" && verdict && !isCorrected;
  const original = isApprovedAsItWas ? verdict : { ...escalation, findings: distinct };
  return (
    <>
      <VerdictDetails request={request} verdict={original} />
      <NamedClaims findings={original.findings} />
      {isCorrected && (
        <section aria-label="The correction">
          <h3>{status === "approved" ? "The approved correction" : "The correction that was refused"}</h3>
          <VerdictDetails request={{ output: correction, source: request.source }} verdict={verdict} />
          <NamedClaims findings={verdict.findings} />
        </section>
      )}
    </>
  );
}

export function ReviewDetails({ id, onDecided }: { id: string; onDecided(): void }): JSX.Element {
  const loaded = useApi<Review>(`/v1/reviews/${id}`);
  function reload(): void {
    loaded.reload();
    onDecided();
  }
  return (
    <Await loaded={loaded}>
      {(review) => (
        <Card
          title={<Badge tone={TONES[review.status]}>{review.status}</Badge>}
          aside={`${review.contract} · ${when(review.createdAt)}`}
        >
          {review.rejections.length > 0 && (
            <div class="details" role="note">
              <h3>The same thing was rejected or corrected before</h3>
              {review.rejections.map((rejected) => (
                <History key={rejected.id} history={rejected.history.slice(-1)} />
              ))}
            </div>
          )}
          <Outputs review={review} />
          <div class="details">
            {review.request?.context && (
              <p class="quiet">
                Context: <code>{stringifyJson(review.request.context)}</code>
              </p>
            )}
            <History history={review.history} />
          </div>
          {review.status === "pending" && <ReviewDecision key={id} review={review} onDone={reload} />}
        </Card>
      )}
    </Await>
  );
}
