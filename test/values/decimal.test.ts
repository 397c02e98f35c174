import { Decimal } from "assay-gate";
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

test("sums agree with integer arithmetic at any size", () => {
  fc.assert(
    fc.property(fc.array(fc.bigInt({ min: -(10n ** 40n), max: 10n ** 40n })), (cents) => {
      const sum = Decimal.sum(cents.map((each) => `${each}e-2`));
      expect(sum.times(100).toString()).toBe(String(cents.reduce((a, b) => a + b, 0n)));
    }),
  );
});
