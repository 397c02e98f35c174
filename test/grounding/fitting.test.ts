import { expect, test } from "vitest";
import { inventedLessons } from "../../scripts/grounding/examples.ts";
import { fitWeights } from "../../scripts/grounding/softmax.ts";

function weightsFrom(firstSeed) {
  const lessons = Array.from({ length: 150 }, (_, index) => inventedLessons(firstSeed + index)).flat();
  return fitWeights(lessons.filter(({ model }) => model === "total"));
}

test("the same bills give the same weights, and other bills give others", () => {
  const weights = weightsFrom(1);
  expect(weights["label:total"]).toBeGreaterThan(0);
  expect(weightsFrom(1)).toEqual(weights);
  expect(weightsFrom(1_000)).not.toEqual(weights);
});
