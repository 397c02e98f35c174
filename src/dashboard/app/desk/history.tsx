import type { JSX } from "preact";
import type { Review } from "../../../server/reviews/present.ts";
import type { Difference } from "../../../values/differences.ts";
import { labelOf, textOf, when } from "../kit/words.ts";

type Act = Review["history"][number];

export function Changes({ changes = [] }: { changes: Difference[] | undefined }): JSX.Element {
  return (
    <ul class="changes">
      {changes.map(({ path, before, after }) => (
        <li key={path}>
          {labelOf(path)}: <del>{textOf(before) || "nothing"}</del> → <ins>{textOf(after) || "nothing"}</ins>
        </li>
      ))}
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
