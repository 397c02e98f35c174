import { Decimal } from "./decimal.ts";

// Conversion libraries work in floats. These factors are exact by definition.
const FACTORS = {
  duration: { ms: "0.001", s: "1", min: "60", h: "3600", d: "86400", wk: "604800" },
  mass: { mg: "0.001", g: "1", kg: "1000", t: "1000000", oz: "28.349523125", lb: "453.59237" },
  length: { mm: "0.001", cm: "0.01", m: "1", km: "1000", in: "0.0254", ft: "0.3048", yd: "0.9144", mi: "1609.344" },
  // In degrees Rankine, the one scale to which all three convert without a repeating decimal.
  temperature: { K: "1.8", C: "1.8", F: "1" },
} as const;

const ZERO_POINTS: Record<string, string> = { C: "491.67", F: "459.67" };

export type Unit = { [Kind in keyof typeof FACTORS]: keyof (typeof FACTORS)[Kind] }[keyof typeof FACTORS];

/** The units that measure the same thing as this one. */
export function unitsLike(unit: Unit): Record<string, string> {
  return Object.values<Record<string, string>>(FACTORS).find((units) => Object.hasOwn(units, unit)) ?? {};
}

/** Undefined if `from` is not a unit of the same kind as `to`. */
export function convertUnit(value: Decimal, from: string, to: Unit): Decimal | undefined {
  const units = unitsLike(to);
  const source = from.replace(/^°/, "");
  if (!Object.hasOwn(units, source)) return undefined;
  const inBase = value.times(units[source] ?? 1).plus(ZERO_POINTS[source] ?? Decimal.ZERO);
  return inBase.minus(ZERO_POINTS[to] ?? 0).div(units[to] ?? 1);
}
