import * as fc from "fast-check";
import { expect, test } from "vitest";
import * as z from "zod";
import { orderedId } from "../../src/values/ordered-id.ts";

test("ids are version 7 UUIDs that differ, and sort by their time", async () => {
  const time = fc.integer({ min: 0, max: 2 ** 47 });
  await fc.assert(
    fc.property(time, time, (first, second) => {
      const [a, b] = [orderedId(first), orderedId(second)];
      expect(z.uuidv7().parse(a)).not.toBe(orderedId(first));
      if (first !== second) expect(a < b).toBe(first < second);
    }),
  );
});
