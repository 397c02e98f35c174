/** A place in the source, in UTF-16 units, end exclusive. */
export interface Span {
  start: number;
  end: number;
}

/** What the source says of a value. */
export type Grounding =
  { verdict: "found"; span: Span } | { verdict: "absent" | "contradicted" | "doubtful"; reason: string; rival?: Span };

/** The place of the first item that starts at an offset or after it, in a list in source order. */
export function firstIndexFrom<Item>(items: readonly Item[], startOf: (item: Item) => number, offset: number): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (startOf(items[middle] as Item) < offset) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The items that lie inside a span, from a list in source order. */
export function inside<Item extends Span>(items: readonly Item[], { start, end }: Span): Item[] {
  const found: Item[] = [];
  let at = firstIndexFrom(items, (item) => item.start, start);
  for (let item = items[at]; item && item.end <= end; item = items[++at]) found.push(item);
  return found;
}

export function contains(outer: Span, inner: Span): boolean {
  return outer.start <= inner.start && inner.end <= outer.end;
}

const CONTEXT = 60;

/** The span with the text before it on its line, which is where its label stands. */
export function excerpt(text: string, { start, end }: Span): string {
  return (
    text
      .slice(Math.max(0, start - CONTEXT), end)
      .split(/[\r\n]/)
      .at(-1) ?? ""
  )
    .trim()
    .toWellFormed();
}
