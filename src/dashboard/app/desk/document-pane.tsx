import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { ValidationRequest } from "../../../engine/request/request.ts";
import { Card } from "../kit/parts.tsx";
import { labelOf } from "../kit/words.ts";
import type { Mark } from "../source/marks.tsx";
import { SourceView } from "../source/source-view.tsx";
import { moveAmongChoices } from "./picking.ts";

interface Props {
  request: ValidationRequest;
  marks: Mark[];
  /** The field that has the focus. */
  active: string | undefined;
  /** Set while that field's value is being picked. */
  choices: Mark[] | undefined;
  onPoint(path: string): void;
}

const LEGEND = (
  <>
    <mark class="disputed">in doubt</mark>
    <mark class="rival">may be meant</mark>
    <mark class="placed">other values</mark>
  </>
);

export function DocumentPane({ request, marks, active, choices, onPoint }: Props): JSX.Element {
  const pane = useRef<HTMLDivElement>(null);
  const own = marks.filter(({ path }) => path === active);
  const start = own.find(({ kind }) => kind === "rival")?.start ?? own[0]?.start;
  const shown = choices?.map((choice) => ({ ...choice, isActive: choice.start === start })) ?? [
    ...own.map((mark) => ({ ...mark, isActive: true })),
    ...marks,
  ];

  useEffect(() => {
    const find = (selector: string): HTMLElement | null | undefined =>
      pane.current?.querySelector<HTMLElement>(selector);
    const [place, scroller] = [find(".active"), find(".source")];
    if (choices) (place ?? find(".choice"))?.focus();
    // Only the document moves: on a phone, moving the page would take the field out of sight.
    else if (place && scroller) {
      const [inner, outer] = [place.getBoundingClientRect(), scroller.getBoundingClientRect()];
      if (inner.top < outer.top || inner.bottom > outer.bottom)
        scroller.scrollTop += inner.top - outer.top - outer.height / 2;
    }
  }, [active, choices === undefined]);

  function onKeyDown(event: KeyboardEvent): void {
    if (choices && event.key === "Escape") onPoint(active ?? "");
    else if (choices && pane.current) moveAmongChoices(event, pane.current);
  }

  function onClick({ target }: MouseEvent): void {
    const path = (target as HTMLElement).closest("mark")?.dataset.path;
    if (path !== undefined) onPoint(path);
  }

  const hint = `Pick the ${labelOf(active ?? "").toLowerCase()}: tap or click it. Arrows move, Enter picks, Shift adds a word, Esc stops.`;
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it only listens for the marks and buttons inside it.
    <div ref={pane} class="document" onKeyDown={onKeyDown} onClick={onClick}>
      <Card
        title={request.source ? "Document" : "Conversation"}
        aside={choices ? <span role="status">{hint}</span> : LEGEND}
      >
        <SourceView request={request} marks={shown} />
      </Card>
    </div>
  );
}
