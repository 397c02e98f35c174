export type Row = Record<string, number>;
const FACTORS = [1, 10, 100];

/** The best of some runs at each size. `prepare` gives the work to time. */
export async function atEachSize(
  prepare: (factor: number) => Promise<() => unknown> | (() => unknown),
  runs = 3,
  factors = FACTORS,
): Promise<Row> {
  const row: Row = {};
  for (const factor of factors) {
    const work = await prepare(factor);
    let best = Infinity;
    for (let run = 0; run < runs; run++) {
      const start = performance.now();
      await work();
      best = Math.min(best, performance.now() - start);
    }
    row[`${factor}x`] = Number(best.toPrecision(2));
  }
  return row;
}
