import type { Printed } from "../../../grounding/printed.ts";
import type { Shape } from "../../../schema/shape.ts";
import { Decimal } from "../../../values/decimal.ts";
import { getAt, type Step, toPointer } from "../../../values/pointer.ts";
import { OR, unmistakable } from "../form/readings.ts";
import { textOf } from "../kit/words.ts";
import type { Mark } from "../source/marks.tsx";
import type { Editing } from "./use-editing.ts";

function kindFor(shape: Shape): Printed["kind"] {
  if (shape.isNumeric) return "number";
  return shape.keyword("format") === "date" ? "date" : "word";
}

function textFor(shape: Shape, { kind, values }: Printed): string {
  const isMoney = kind === "number" && shape.keyword("format") === "money";
  return values.map((value) => (isMoney ? unmistakable(Decimal.of(value).toString(2)) : value)).join(OR);
}

/** All that the document prints of the field's kind. With Shift, a word is added to the text and the picking goes on. */
export function choicesFor(editing: Editing, printed: Printed[], steps: Step[], onDone: () => void): Mark[] {
  const shape = editing.shape.at(steps);
  const kind = kindFor(shape);
  const path = toPointer(steps);

  function choose(choice: Printed, { shiftKey }: MouseEvent): void {
    const earlier = editing.picked[path];
    const goesOn = shiftKey && kind === "word";
    if (goesOn && earlier && earlier.end < choice.start) {
      editing.set(steps, `${textOf(getAt(editing.typed, steps))} ${choice.values[0]}`, { ...earlier, end: choice.end });
    } else {
      editing.set(steps, textFor(shape, choice), { start: choice.start, end: choice.end, line: choice.line });
    }
    if (!goesOn) onDone();
  }

  return printed
    .filter((choice) => choice.kind === kind)
    .map((choice) => ({
      ...choice,
      kind: "choice",
      path,
      title: choice.values.join(OR),
      onChoose: (event) => choose(choice, event),
    }));
}

const MOVES: Record<string, number> = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 };

/** Left and right go to the next choice, and up and down to the next line's. */
export function moveAmongChoices(event: KeyboardEvent, pane: HTMLElement): void {
  const move = MOVES[event.key];
  if (!move) return;
  event.preventDefault();
  const choices = [...pane.querySelectorAll<HTMLElement>(".choice")];
  const inOrder = move > 0 ? choices : choices.reverse();
  const from = event.target as HTMLElement;
  const topOf = (element: HTMLElement): number => Math.round(element.getBoundingClientRect().top / 8);
  const changesLine = event.key === "ArrowDown" || event.key === "ArrowUp";
  const later = inOrder.slice(inOrder.indexOf(from) + 1);
  later.find((choice) => !changesLine || topOf(choice) !== topOf(from))?.focus();
}
