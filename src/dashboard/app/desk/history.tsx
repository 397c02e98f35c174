import type { JSX } from "preact";
import type { Review } from "../../../server/reviews/present.ts";
import type { Difference } from "../../../values/differences.ts";
import { isObject } from "../../../values/json.ts";
import { labelOf, textOf, when } from "../kit/words.ts";

type Act = Review["history"][number];

function Change({ before, after }: Difference): JSX.Element {
  if (isObject(before) && after === undefined) return <>removed</>;
  return (
    <>
      <del>{textOf(before) || "nothing"}</del> → <ins>{textOf(after) || "nothing"}</ins>
    </>
  );
}

export function Changes({
  changes = [],
  max = changes.length,
}: {
  changes: Difference[] | undefined;
  max?: number;
}): JSX.Element {
  return (
    <ul class="changes">
      {changes.slice(0, max).map((change) => (
        <li key={change.path}>
          {labelOf(change.path)}: <Change {...change} />
        </li>
      ))}
      {changes.length > max && <li>and {changes.length - max} more</li>}
    </ul>
  );
}

export function verbOf({ action, result }: Act): string {
  if (action === "reject") return "rejected it";
  if (result !== "approved") return `tried to ${action} it, and the gate refused`;
  return action === "correct" ? "corrected and approved it" : "approved it";
}

export function History({ history }: Pick<Review, "history">): JSX.Element[] {
  return history.map((act) => (
    <div key={act.at} class="act">
      <strong>{act.by}</strong> {verbOf(act)} on {when(act.at)}: {act.reason}
      <Changes changes={act.changes} />
    </div>
  ));
}
