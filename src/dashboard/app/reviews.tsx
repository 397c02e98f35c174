import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Review, ReviewList } from "../../server/reviews/routes.ts";
import { stringifyJson } from "../../values/json.ts";
import { answerIn } from "./answer.ts";
import { call, useAction, useApi, type View } from "./api.ts";
import { Alert, Await, Badge, Card, Empty, Select, TextField, when } from "./parts.tsx";
import { VerdictDetails } from "./verdict.tsx";

const TONES = { pending: "escalate", approved: "pass", rejected: "block" };

function Decide({ review, onDone }: { review: Review; onDone(): void }): JSX.Element {
  const [[reason, setReason], [output, setOutput]] = [useState(""), useState<string>()];
  const { run, error, isBusy } = useAction();
  const button = (action: string, text: string, style: string, body = {}): JSX.Element => (
    <button
      type="button"
      class={style}
      disabled={isBusy || !reason.trim()}
      onClick={() => run(() => call("POST", `/v1/reviews/${review.id}/${action}`, { reason, ...body }).then(onDone))}
    >
      {text}
    </button>
  );
  return (
    <div class="form">
      {output !== undefined && <TextField label="Corrected output" rows={6} value={output} onInput={setOutput} />}
      <TextField label="Reason" value={reason} onInput={setReason} placeholder="Kept on record, with your name" />
      <div class="toolbar">
        {output === undefined
          ? button("approve", "Approve", "primary")
          : button("correct", "Approve the correction", "primary", { output })}
        {button("reject", "Reject", "danger")}
        {output === undefined && (
          <button
            type="button"
            onClick={() => setOutput(stringifyJson(answerIn(review.request ?? {}, review.escalation.toolCallId)))}
          >
            Correct…
          </button>
        )}
      </div>
      <Alert text={error} />
    </div>
  );
}

function ReviewDetails({ id, onDecided }: { id: string; onDecided(): void }): JSX.Element {
  const loaded = useApi<Review>(`/v1/reviews/${id}`);
  return (
    <Await loaded={loaded}>
      {(review) => (
        <Card
          title={<Badge tone={TONES[review.status]}>{review.status}</Badge>}
          aside={`${review.contract} · ${when(review.createdAt)}`}
        >
          <VerdictDetails request={review.request ?? {}} verdict={review.verdict ?? review.escalation} />
          <div class="details">
            {review.request?.context && (
              <p class="quiet">
                Context: <code>{stringifyJson(review.request.context)}</code>
              </p>
            )}
            {review.history.map(({ action, by, at, reason, result }) => (
              <p key={at}>
                <strong>{by}</strong> chose {action} on {when(at)}: {reason} <Badge>{result}</Badge>
              </p>
            ))}
          </div>
          {review.status === "pending" && (
            <Decide key={id} review={review} onDone={() => [loaded.reload(), onDecided()]} />
          )}
        </Card>
      )}
    </Await>
  );
}

export function ReviewsView({ contract }: View): JSX.Element {
  const [[status, setStatus], [selected, select], [after, setAfter]] = [
    useState("pending"),
    useState<string>(),
    useState(0),
  ];
  const list = useApi<ReviewList>(
    `/v1/reviews?${new URLSearchParams({ status, contract: contract.name, after: String(after) })}`,
  );
  const options = Object.keys(TONES).map((each): [string, string] => [each, each]);
  return (
    <div class="split">
      <Card
        title="Queue"
        aside={
          <Select
            label="Status"
            value={status}
            options={options}
            onChange={(value) => [setStatus(value), setAfter(0)]}
          />
        }
      >
        <Await loaded={list}>
          {({ reviews, next }) => (
            <div class="queue">
              {reviews.length === 0 && <Empty>Nothing is {status}.</Empty>}
              {reviews.map(({ id, rules, createdAt }) => (
                <button key={id} type="button" aria-current={id === selected} onClick={() => select(id)}>
                  <code>{rules.join(", ")}</code>
                  <small>{when(createdAt)}</small>
                </button>
              ))}
              {next !== undefined && (
                <button type="button" onClick={() => setAfter(next)}>
                  Next page
                </button>
              )}
            </div>
          )}
        </Await>
      </Card>
      {selected ? <ReviewDetails id={selected} onDecided={list.reload} /> : <Empty>Pick a review.</Empty>}
    </div>
  );
}
