import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { ReviewList } from "../../server/reviews/routes.ts";
import { useApi, type View } from "./api.ts";
import { Await, Card, Empty, Select, when } from "./parts.tsx";
import { ReviewDetails, TONES } from "./review-details.tsx";

const STATUSES = Object.keys(TONES).map((status): [string, string] => [status, status]);

/** "all" also reaches the reviews of contracts that are no longer served. */
const SCOPES: [string, string][] = [
  ["one", "this contract"],
  ["all", "all contracts"],
];

export function ReviewsView({ contract }: View): JSX.Element {
  const [filter, setFilter] = useState({ status: "pending", scope: "one", after: 0 });
  const [selected, select] = useState<string>();
  const { status, scope, after } = filter;
  const query = new URLSearchParams({ status, after: String(after) });
  if (scope === "one") query.set("contract", contract.name);
  const list = useApi<ReviewList>(`/v1/reviews?${query}`);
  return (
    <div class="split">
      <Card title="Queue">
        <div class="toolbar filters">
          <Select
            label="Status"
            value={status}
            options={STATUSES}
            onChange={(value) => setFilter({ status: value, scope, after: 0 })}
          />
          <Select
            label="Of"
            value={scope}
            options={SCOPES}
            onChange={(value) => setFilter({ status, scope: value, after: 0 })}
          />
        </div>
        <Await loaded={list}>
          {({ reviews, next }) => (
            <div class="queue">
              {reviews.length === 0 && <Empty>Nothing is {status}.</Empty>}
              {reviews.map((review) => (
                <button
                  key={review.id}
                  type="button"
                  aria-current={review.id === selected}
                  onClick={() => select(review.id)}
                >
                  <code>{review.rules.join(", ")}</code>
                  <small>
                    {scope === "all" && `${review.contract} · `}
                    {when(review.createdAt)}
                  </small>
                </button>
              ))}
              {next !== undefined && (
                <button type="button" onClick={() => setFilter({ ...filter, after: next })}>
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
