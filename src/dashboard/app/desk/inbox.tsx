import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { ReviewForm } from "../../../server/reviews/form.ts";
import type { Review, ReviewList } from "../../../server/reviews/present.ts";
import { total } from "../../../values/collections.ts";
import { call, useApi, withQuery } from "../kit/api.ts";
import { optionsOf, PlaceSearch, PlaceSelect } from "../kit/fields.tsx";
import { Await, Empty, Pager, Status, Table, VerdictLink } from "../kit/parts.tsx";
import { goTo, linkTo, type Place, usePlace } from "../kit/place.ts";
import { ago, count, labelOf, textOf, when } from "../kit/words.ts";
import { Desk } from "./desk.tsx";

type Row = ReviewList["reviews"][number];

const listPath = ({ status, of, search, after }: Place, limit?: number): string =>
  withQuery("/v1/reviews", { status, contract: of, search, after, limit });

/** With the values that were approved, if they were corrected. */
function titleOf({ gist, contract, history }: Row): JSX.Element {
  const changes = history.findLast(({ result }) => result === "approved")?.changes ?? [];
  const texts = (gist?.fields ?? []).map(({ name, text }) => {
    const change = changes.find(({ path }) => path === name || path === `${name}/value`);
    return change ? textOf(change.after) : text;
  });
  const words = [gist?.tool, ...texts].filter(Boolean);
  // Each by itself, so that a name in Arabic does not turn the others round.
  const parts = (words.length > 0 ? words : [contract]).map((word) => <bdi key={word}>{word}</bdi>);
  return (
    <>
      {parts.flatMap((part, index) => (index > 0 ? [" · ", part] : part))}
      {changes.length > 0 && " (corrected)"}
    </>
  );
}

function whyOf({ gist, rules }: Row): string {
  if (!gist?.doubt) return rules.join(", ");
  const { path, message } = gist.doubt;
  return path ? `${labelOf(path)}: ${message}` : message.replace(/, in verdict .*/, ".");
}

function Counts({ counts }: Pick<ReviewList, "counts">): JSX.Element {
  const { of } = usePlace();
  const chip = (name: string | undefined, number: number): JSX.Element => (
    <a key={name} class="chip" href={linkTo({ of: name })} aria-current={name === of}>
      {name ?? "All"} <strong>{count(number)}</strong>
    </a>
  );
  const all = Object.entries({ ...(of && { [of]: 0 }), ...counts }).sort();
  return (
    <div class="toolbar">
      {[chip(undefined, total(Object.values(counts))), ...all.map(([name, number]) => chip(name, number))]}
    </div>
  );
}

function Inbox(): JSX.Element {
  const place = usePlace();
  const { status = "pending", search, of, after } = place;
  const nothing = [
    after ? `No more are ${status}` : `Nothing is ${status}`,
    of && ` for ${of}`,
    search && " that matches",
  ];
  return (
    <>
      <div class="toolbar">
        <PlaceSelect
          label="Status"
          name="status"
          usual="pending"
          options={optionsOf(["pending", "approved", "rejected"])}
        />
        <PlaceSearch label="Search" name="search" placeholder="A supplier, a number, a rule" />
      </div>
      <Await loaded={useApi<ReviewList>(listPath(place))}>
        {({ reviews, counts, next }) => (
          <>
            <Counts counts={counts} />
            <div class="card inbox">
              {reviews.length === 0 ? (
                <Empty>{nothing.join("")}.</Empty>
              ) : (
                <Table label="Reviews" head={["What", "Why", "Contract", "Since"]}>
                  {reviews.map((row) => (
                    <tr key={row.id}>
                      <td>
                        <a
                          href={linkTo({ review: row.id, after })}
                          title={row.gist?.fields.map(({ name }) => labelOf(name)).join(" · ")}
                        >
                          {titleOf(row)}
                        </a>
                      </td>
                      <td>{whyOf(row)}</td>
                      <td>{row.contract}</td>
                      <td title={when(row.createdAt)}>{ago(row.createdAt)}</td>
                    </tr>
                  ))}
                </Table>
              )}
            </div>
            <Pager next={next} />
          </>
        )}
      </Await>
    </>
  );
}

/** The next one that waits under the inbox's filters, or else the first. */
async function nextAfter(place: Place, { id, position }: Row): Promise<string | undefined> {
  for (const after of [String(position), undefined]) {
    const { reviews } = await call<ReviewList>("GET", listPath({ ...place, status: "pending", after }, 1));
    if (reviews[0] && reviews[0].id !== id) return reviews[0].id;
  }
  return undefined;
}

/** A decision, and the review or the inbox that followed it. */
interface Decided {
  decided: Review;
  next: string | undefined;
}

function OpenReview({ id, onDecided }: { id: string; onDecided(last: Decided): void }): JSX.Element {
  const place = usePlace();
  const path = `/v1/reviews/${encodeURIComponent(id)}`;
  const review = useApi<Review>(path);
  const form = useApi<ReviewForm>(`${path}/form`, { isFixed: true });

  async function moveOn(from: Row): Promise<string | undefined> {
    const next = await nextAfter(place, from).catch(() => undefined);
    goTo({ review: next });
    return next;
  }
  const finish = async (decided: Review): Promise<void> => onDecided({ decided, next: await moveOn(decided) });

  return (
    <Await loaded={{ data: form.data && review.data, error: review.error ?? form.error }}>
      {(shown) => (
        <>
          <header class="heading">
            <h2>
              {titleOf(shown)} <Status of={shown.status} />
            </h2>
            <div class="toolbar">
              <VerdictLink id={shown.id}>
                {shown.contract}, {ago(shown.createdAt)}
              </VerdictLink>
              <a href={linkTo({ review: undefined, after: place.after })}>Inbox</a>
              <button type="button" onClick={() => moveOn(shown)}>
                Next review
              </button>
            </div>
          </header>
          <Desk review={shown} form={form.data as ReviewForm} onDecided={finish} />
        </>
      )}
    </Await>
  );
}

export function ReviewsScreen(): JSX.Element {
  const { review } = usePlace();
  const [last, setDecided] = useState<Decided>();
  const decided = last?.next === review ? last?.decided : undefined;
  return (
    <>
      <p role="status" class="last-decided">
        {decided && (
          <>
            You {decided.status} <a href={linkTo({ review: decided.id })}>{titleOf(decided)}</a>.
          </>
        )}
      </p>
      {review ? <OpenReview key={review} id={review} onDecided={setDecided} /> : <Inbox />}
    </>
  );
}
