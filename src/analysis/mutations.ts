import type { Shape } from "../schema/shape.ts";
import { isNumeric, toDecimal } from "../values/compare.ts";
import type { Decimal } from "../values/decimal.ts";
import { parseJsonOrThrow } from "../values/parse-json.ts";
import { copyJson, type Step, setAt } from "../values/pointer.ts";
import { parseTime } from "../values/time.ts";
import { type Place, placesIn } from "./leaves.ts";

export interface Mutant {
  field: string;
  kind: string;
  output: unknown;
}

type Edit = [kind: string, value: unknown];

/** The first, the middle and the last, so that the work for a long list stays in proportion. */
const someOf = (length: number): Set<number> => new Set(length > 0 ? [0, length >> 1, length - 1] : []);

const nextDigit = (digit: string): string => String((Number(digit) % 9) + 1);

function numberEdits({ value }: Place): Edit[] {
  const number = toDecimal(value);
  const asGiven = (changed: Decimal | string): unknown =>
    typeof value === "string" ? String(changed) : parseJsonOrThrow(String(changed));
  return [
    ["sign", asGiven(number.neg())],
    ["times 100", asGiven(number.times(100))],
    ["one digit", asGiven(toDecimal(number.toString().replace(/[1-9]|0$/, nextDigit)))],
  ];
}

function dateEdits(text: string): Edit[] {
  return [
    ["day and month swapped", text.replace(/-(\d\d)-(\d\d)/, "-$2-$1")],
    ["one digit", text.replace(/(?<=^\d{3})\d/, nextDigit)],
  ];
}

function editsAt(place: Place): Edit[] {
  const { value, shape } = place;
  if (Array.isArray(value))
    return [...someOf(value.length)].flatMap((index): Edit[] => [
      ["dropped line", value.toSpliced(index, 1)],
      ["doubled line", value.toSpliced(index, 0, value[index])],
    ]);
  if (value === null || value === undefined) return [];
  if (shape.choices)
    return shape.choices
      .filter((choice) => choice !== value && choice !== null)
      .slice(0, 10)
      .map((choice) => ["another value", choice]);
  if (isNumeric(value) || shape.isDecimal) return numberEdits(place);
  if (typeof value !== "string") return [];
  if (parseTime(value)) return dateEdits(value);
  if (shape.keyword("format") === "currency") return [["another value", value === "USD" ? "EUR" : "USD"]];
  const isId = shape.keyword("format") === "identifier" || /^\S*\d\S*$/.test(value);
  return isId ? [["invented id", /\d/.test(value) ? value.replace(/\d/g, nextDigit) : `${value}X`]] : [];
}

/** Absurd variants of a good output. Some will not fit the schema, or will mean the same: the caller leaves those out. */
export function* mutantsOf(output: unknown, shape: Shape): Iterable<Mutant> {
  const changed = (...edits: [Step[], unknown][]): unknown =>
    edits.reduce((copy, [steps, value]) => setAt(copy, steps, value), copyJson(output));
  let earlierDate: Place | undefined;
  for (const place of placesIn(output, shape, someOf)) {
    const { field, steps, value } = place;
    for (const [kind, replacement] of editsAt(place)) yield { field, kind, output: changed([steps, replacement]) };
    if (typeof value !== "string" || !parseTime(value)) continue;
    if (earlierDate)
      yield { field, kind: "swapped dates", output: changed([steps, earlierDate.value], [earlierDate.steps, value]) };
    earlierDate = place;
  }
}
