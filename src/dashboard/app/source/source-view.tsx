import type { JSX } from "preact";
import type { ValidationRequest } from "../../../engine/request/request.ts";
import type { Evidence, Finding } from "../../../engine/verdict/verdict.ts";
import type { Body } from "../../../providers/provider.ts";
import { Scrolling } from "../kit/parts.tsx";
import { labelOf } from "../kit/words.ts";
import { Conversation } from "./conversation.tsx";
import { apart, type Mark } from "./marks.tsx";
import { Pages } from "./pages.tsx";

export type Placed = Pick<Evidence, "path" | "start" | "end" | "message">;

/** The disputed values first, then their rivals, then the rest with the shortest first, so that a quote hides no value. */
export function marksFor(placed: Placed[], findings: Finding[]): Mark[] {
  const stopping = findings.filter(({ severity }) => severity !== "warn");
  const disputed = new Set(stopping.map(({ path }) => path));
  const values = placed
    .toSorted((a, b) => a.end - a.start - (b.end - b.start))
    .map(
      (place): Mark => ({
        ...place,
        kind: disputed.has(place.path) ? "disputed" : "placed",
        title: labelOf(place.path),
      }),
    );
  const rivals = stopping.flatMap(({ path, place }): Mark[] =>
    place ? [{ ...place, path, kind: "rival", title: `May be the ${labelOf(path).toLowerCase()}` }] : [],
  );
  return [
    ...values.filter(({ kind }) => kind === "disputed"),
    ...rivals,
    ...values.filter(({ kind }) => kind === "placed"),
  ];
}

export const hasSource = ({ source, messages }: ValidationRequest): boolean => Boolean(source || messages);

/** What the model read: a document, a conversation, or both. */
export function SourceView({
  request: { source, messages },
  marks,
}: {
  request: ValidationRequest;
  marks: Mark[];
}): JSX.Element {
  return (
    <Scrolling label="What the model read" class="source">
      {source && <Pages source={source} marks={apart(marks.filter(({ message }) => message === undefined))} />}
      {messages && <Conversation messages={messages as Body[]} marks={marks} />}
    </Scrolling>
  );
}
