import { asProblem, Problem } from "../../values/problem.ts";

/** Runs a step once on all the items that are due, and puts its results in their places. The others stay as they are. */
export async function mapSome<Item, Due extends Item, Result>(
  items: Item[],
  isDue: (item: Item) => item is Due,
  step: (due: Due[]) => Promise<Result[]>,
): Promise<(Item | Result)[]> {
  const due = items.filter(isDue);
  if (due.length === 0) return items;
  const results = (await step(due)).values();
  return items.map((item) => (isDue(item) ? (results.next().value as Result) : item));
}

/** Makes one call for each group of items, and gives the results, or a group's problem, in the items' order. */
export async function callGrouped<Item, Result>(
  items: readonly Item[],
  groupOf: (item: Item) => string,
  call: (group: string, items: Item[]) => Promise<Result[]>,
): Promise<(Result | Problem)[]> {
  const results: (Result | Problem)[] = Array(items.length);
  const itemAt = (index: number): Item => items[index] as Item;

  async function callGroup([group, indexes]: [string, number[]]): Promise<void> {
    const answers = await call(group, indexes.map(itemAt)).catch(asProblem);
    for (const [place, index] of indexes.entries()) {
      results[index] = answers instanceof Problem ? answers : (answers[place] as Result);
    }
  }

  const groups = Map.groupBy(items.keys(), (index) => groupOf(itemAt(index)));
  await Promise.all([...groups].map(callGroup));
  return results;
}
