/** A place in the source, in UTF-16 units, end exclusive. */
export interface Span {
  start: number;
  end: number;
}

/** What the source says of a value. */
export type Grounding =
  { verdict: "found"; span: Span } | { verdict: "absent" | "contradicted" | "doubtful"; reason: string; rival?: Span };

/** The items that lie inside a span, from a list in source order. */
export function inside<Item extends Span>(items: readonly Item[], { start, end }: Span): Item[] {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((items[middle] as Item).start < start) low = middle + 1;
    else high = middle;
  }
  const found: Item[] = [];
  for (let item = items[low]; item && item.end <= end; item = items[++low]) found.push(item);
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
