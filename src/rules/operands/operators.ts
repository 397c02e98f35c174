import { compareValues, sameValue } from "../../values/compare.ts";

export const OPERATORS = {
  "=": (left: unknown, right: unknown): boolean => sameValue(left, right),
  "!=": (left: unknown, right: unknown): boolean => !sameValue(left, right),
  "<": (left: unknown, right: unknown): boolean => compareValues(left, right) < 0,
  "<=": (left: unknown, right: unknown): boolean => compareValues(left, right) <= 0,
  ">": (left: unknown, right: unknown): boolean => compareValues(left, right) > 0,
  ">=": (left: unknown, right: unknown): boolean => compareValues(left, right) >= 0,
};

export type Operator = keyof typeof OPERATORS;
