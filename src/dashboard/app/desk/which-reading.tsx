import type { JSX } from "preact";
import { fromPointer, getAt } from "../../../values/pointer.ts";
import { readingsOf } from "../form/readings.ts";
import type { Editing } from "./use-editing.ts";

/** The meanings of what was typed or picked for a field, if it has several. */
export function openReadings({ changes, typed, shape }: Editing, path: string): string[] {
  const steps = fromPointer(path).map((step) => (/^\d+$/.test(step) ? Number(step) : step));
  const text = getAt(typed, steps);
  const isEdited = typeof text === "string" && changes.some((change) => change.path === path);
  const readings = isEdited ? readingsOf(text, shape.at(steps)) : [];
  return readings.length > 1 ? readings : [];
}

export function WhichReading({ editing, path }: { editing: Editing; path: string }): JSX.Element {
  const choose = (reading: string): void => editing.set(fromPointer(path), reading, editing.picked[path]);
  return (
    <p class="note block">
      Which do you mean?
      {openReadings(editing, path).map((reading) => (
        <button key={reading} type="button" class="small" onClick={() => choose(reading)}>
          {reading}
        </button>
      ))}
    </p>
  );
}
