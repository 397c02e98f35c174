import { Decimal } from "assay-gate";
import { Decimal as Other } from "decimal.js";
import * as fc from "fast-check";
import { expect, test } from "vitest";

test("operators throw instead of comparing text or floats", () => {
  const [nine, ten] = [Decimal.of(9), Decimal.of(10)];
  expect(() => nine < ten).toThrow(TypeError);
  expect(() => nine + 1).toThrow(TypeError);
  expect(`${nine}`).toBe("9");
});

test.each([
  ["2.345", "half-up", "2.35"],
  ["2.345", "half-even", "2.34"],
  ["2.355", "half-even", "2.36"],
  ["-2.345", "half-up", "-2.35"],
  ["-0.001", "half-up", "0"],
])("%s rounds %s to %s", (value, mode, rounded) => {
  expect(Decimal.of(value).round(2, mode).toString()).toBe(rounded);
});

test("sums agree with integer arithmetic at any size", async () => {
  await fc.assert(
    fc.property(fc.array(fc.bigInt({ min: -(10n ** 40n), max: 10n ** 40n })), (cents) => {
      const sum = Decimal.sum(cents.map((each) => `${each}e-2`));
      expect(sum.times(100).toString()).toBe(String(cents.reduce((a, b) => a + b, 0n)));
    }),
  );
});

test("short amounts, long ones and those at the border agree with decimal.js", async () => {
  const Reference = Other.clone({ precision: 200, toExpNeg: -200, toExpPos: 200 });
  const digits = fc.oneof(
    fc.bigInt(-(10n ** 17n), 10n ** 17n),
    fc.bigInt(-999n, 999n),
    fc.bigInt(10n ** 15n - 3n, 10n ** 15n),
  );
  const amount = fc.tuple(digits, fc.nat(6), fc.boolean()).map(([whole, places, isNumber]) => {
    const text = new Reference(`${whole}e-${places}`).toFixed(places);
    return isNumber ? Number(text) : text;
  });
  await fc.assert(
    fc.property(amount, amount, amount, (a, b, c) => {
      const [ours, theirs] = [Decimal.of(a).plus(b).minus(c), new Reference(a).plus(b).minus(c)];
      expect([ours.toString(), ours.places, ours.toNumber() + 0]).toEqual([
        theirs.toFixed(),
        theirs.dp(),
        theirs.toNumber() + 0,
      ]);
      expect([ours.cmp(a), ours.isZero(), ours.isNegative()]).toEqual([theirs.cmp(a), theirs.isZero(), theirs.lt(0)]);
      expect(Decimal.of(a).abs().toString(2)).toBe(new Reference(a).abs().toFixed(Math.max(2, new Reference(a).dp())));
    }),
  );
});
