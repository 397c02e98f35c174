import { useState } from "preact/hooks";
import { stringifyJson } from "../../../values/json.ts";
import { parseJsonOrThrow } from "../../../values/parse-json.ts";

const storageName = (name: string): string => `draft ${name}`;

function store(name: string, draft: unknown): void {
  try {
    sessionStorage.setItem(storageName(name), stringifyJson(draft));
  } catch {
    // Storage is full. The draft still stands on the page.
  }
}

export const hasDraft = (start: string): boolean =>
  Object.keys(sessionStorage).some((name) => name.startsWith(storageName(start)));

export const dropDraft = (name: string): void => sessionStorage.removeItem(storageName(name));

/** What a person has typed. It outlasts a reload and a change of screen, and ends with the tab. */
export function useDraft<Draft extends object>(name: string, blank: Draft): [Draft, (changes: Partial<Draft>) => void] {
  const [draft, setDraft] = useState(() => {
    const stored = sessionStorage.getItem(storageName(name));
    return stored === null ? blank : (parseJsonOrThrow(stored) as Draft);
  });
  function change(changes: Partial<Draft>): void {
    setDraft((last) => {
      const next = { ...last, ...changes };
      store(name, next);
      return next;
    });
  }
  return [draft, change];
}
