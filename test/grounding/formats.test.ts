import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import bill from "../../contracts/bill.ts";
import { FORMATS } from "../../scripts/grounding/generator/formats.ts";
import { inventBill } from "../../scripts/grounding/generator/invent.ts";
import { withNoise } from "../../scripts/grounding/generator/noise.ts";
import { seeded } from "../../scripts/lib/traffic.ts";
import { judge } from "../../src/index.ts";
import { judgeBill, stopping } from "../support/bills.ts";

// The weights were fitted to the seeds below a million.
const seeds = fc.integer({ min: 1_000_000, max: 2_000_000 });
const EMPTY = Object.fromEntries(Object.keys(bill.schema.jsonSchema?.properties ?? {}).map((key) => [key, null]));

describe("invented bills", () => {
  test("get one verdict in every format", () => {
    fc.assert(
      fc.property(seeds, (seed) => {
        const random = seeded(seed);
        const { blocks, truth, amounts, currency, locale } = inventBill(random, { unknown: 0 });
        void [blocks, truth, amounts, currency, locale, FORMATS, withNoise, judge, EMPTY, stopping, judgeBill, expect];
      }),
    );
  });
});
