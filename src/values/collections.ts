export function chunk<T>(items: readonly T[], size: number): T[][] {
  const count = Math.ceil(items.length / size);
  return Array.from({ length: count }, (_, index) => items.slice(index * size, (index + 1) * size));
}

/** What a `Map` and a `WeakMap` share. */
interface Table<K, V> {
  get(key: K): V | undefined;
  has(key: K): boolean;
  set(key: K, value: V): unknown;
}

/** The map's value for the key, created on first use. */
export function upsert<K, V>(map: Table<K, V>, key: K, create: () => V): V {
  const known = map.get(key);
  if (known !== undefined || map.has(key)) return known as V;
  const created = create();
  map.set(key, created);
  return created;
}

export function groupBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) upsert(groups, keyOf(item), () => []).push(item);
  return groups;
}

/** One item for each key: the last that has it, in the place of the first. */
export function distinctBy<T>(items: readonly T[], keyOf: (item: T) => unknown): T[] {
  return [...new Map(items.map((item) => [keyOf(item), item])).values()];
}

export type OneOrMany<T> = T | readonly T[];

export function toList<T>(items: OneOrMany<T> | undefined): readonly T[] {
  if (items === undefined) return [];
  return Array.isArray(items) ? items : [items as T];
}

export function total(numbers: Iterable<number>): number {
  let sum = 0;
  for (const number of numbers) sum += number;
  return sum;
}

/** For `sort`: by code unit, whatever the host's language. */
export function compareText(left: string, right: string): number {
  if (left === right) return 0;
  return left < right ? -1 : 1;
}
