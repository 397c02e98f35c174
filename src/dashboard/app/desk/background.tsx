import type { JSX } from "preact";
import type { Review } from "../../../server/reviews/present.ts";
import { placedLeaves } from "../../../values/leaves.ts";
import { toPointer } from "../../../values/pointer.ts";
import { Card, Facts } from "../kit/parts.tsx";
import { labelOf, textOf } from "../kit/words.ts";
import { History } from "./history.tsx";

/** What else is known: earlier decisions, and the facts that the caller sent. */
export function Background({ review }: { review: Review }): JSX.Element {
  const context = placedLeaves(review.request?.context ?? {});
  return (
    <>
      {review.rejections.length > 0 && (
        <Card title="The same thing was rejected or corrected before">
          <History history={review.rejections.flatMap(({ history }) => history.slice(-1))} />
        </Card>
      )}
      {review.history.length > 0 && (
        <Card title="History">
          <History history={review.history} />
        </Card>
      )}
      {context.length > 0 && (
        <Card title="Context">
          <Facts of={context.map(({ steps, leaf }) => [labelOf(toPointer(steps)), textOf(leaf)])} />
        </Card>
      )}
    </>
  );
}
