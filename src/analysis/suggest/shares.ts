/** About one logged output in ten may be wrong. */
export const NEARLY_ALWAYS = 0.88;

export function countOf<Item>(items: readonly Item[], test: (item: Item) => unknown): number {
  return items.reduce((count, item) => (test(item) ? count + 1 : count), 0);
}

/** Zero if there are no items. */
export function shareOf<Item>(items: readonly Item[], test: (item: Item) => unknown): number {
  return countOf(items, test) / (items.length || 1);
}

/** At most this many, spread evenly over the list. */
export function sampleOf<Item>(items: readonly Item[], size: number): Item[] {
  if (items.length <= size) return [...items];
  return Array.from({ length: size }, (_, index) => items[Math.floor((index * items.length) / size)] as Item);
}

/** The first of those that score highest. */
export function bestOf<Item>(items: readonly Item[], score: (item: Item) => number): Item | undefined {
  const scores = items.map(score);
  return items[scores.indexOf(scores.reduce((best, each) => Math.max(best, each), -Infinity))];
}

export const distinctCount = (values: readonly unknown[]): number => new Set(values).size;
