import { useLayoutEffect, useState } from "preact/hooks";

// Every screen, filter and choice lives in the address, so that a link shows a colleague the same page.

export type Place = Record<string, string | undefined>;

const here = (): Place => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

function hashOf(place: Place): string {
  const given = Object.entries(place).filter((entry): entry is [string, string] => entry[1] !== undefined);
  return `#${new URLSearchParams(given)}`;
}

export function usePlace(): Place {
  const [, setHash] = useState(location.hash);
  useLayoutEffect(() => {
    const follow = (): void => setHash(location.hash);
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, []);
  return here();
}

/** This page with some changes. A list starts at its first page again, unless `after` is among them. */
export const linkTo = (changes: Place): string => hashOf({ ...here(), after: undefined, ...changes });

export function linkToScreen(view: string, place: Place = {}): string {
  const { contract, window } = here();
  return hashOf({ view, contract, window, ...place });
}

export const goTo = (changes: Place): void => location.assign(linkTo(changes));
