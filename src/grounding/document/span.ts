/** A place in a text, in UTF-16 units, end exclusive. */
export interface Span {
  start: number;
  end: number;
}

/** The place of the first item that starts at an offset or after it, in a list in text order. */
export function firstIndexFrom<Item>(items: ArrayLike<Item>, startOf: (item: Item) => number, offset: number): number {
  let low = 0;
  let high = items.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (startOf(items[middle] as Item) < offset) low = middle + 1;
    else high = middle;
  }
  return low;
}

export const startOf = (span: Span): number => span.start;

/** The items that lie inside a span, from a list in text order. */
export function inside<Item extends Span>(items: readonly Item[], { start, end }: Span): Item[] {
  const found: Item[] = [];
  for (let at = firstIndexFrom(items, startOf, start); at < items.length; at++) {
    const item = items[at] as Item;
    if (item.end > end) break;
    found.push(item);
  }
  return found;
}

/** The first of the items that lies inside one of the places, from a list in text order. With no places, any does. */
export function firstInside<Item extends Span>(items: readonly Item[], places: Span[] | undefined): Item | undefined {
  if (!places) return items[0];
  for (const place of places) {
    const item = items[firstIndexFrom(items, startOf, place.start)];
    if (item && item.end <= place.end) return item;
  }
  return undefined;
}

/** The item that holds an offset, from a list in text order whose items do not overlap. */
export function holding<Item extends Span>(items: readonly Item[], offset: number): Item | undefined {
  const item = items[firstIndexFrom(items, startOf, offset + 1) - 1];
  return item && offset < item.end ? item : undefined;
}

export function contains(outer: Span, inner: Span): boolean {
  return outer.start <= inner.start && inner.end <= outer.end;
}
