import type { Shape } from "../schema/shape.ts";
import { isNumeric, toDecimal } from "../values/compare.ts";
import type { Decimal } from "../values/decimal.ts";
import { parseJsonOrThrow } from "../values/parse-json.ts";
import { copyJson, setAt } from "../values/pointer.ts";
import { parseTime } from "../values/time.ts";
import { type Place, placesIn } from "./leaves.ts";

export interface Mutant {
  field: string;
  kind: string;
  output: unknown;
}

interface Edit {
  kind: string;
  replacement: unknown;
}

const MAX_OTHER_CHOICES = 10;

/** The first, the middle and the last, so that the work for a long list stays in proportion. */
const sampleIndexes = (length: number): Set<number> =>
  new Set(length > 0 ? [0, Math.floor(length / 2), length - 1] : []);

const nextDigit = (digit: string): string => String((Number(digit) % 9) + 1);

function numberEdits({ value }: Place): Edit[] {
  const number = toDecimal(value);
  const asGiven = (changed: Decimal | string): unknown =>
    typeof value === "string" ? String(changed) : parseJsonOrThrow(String(changed));
  return [
    { kind: "sign", replacement: asGiven(number.neg()) },
    { kind: "times 100", replacement: asGiven(number.times(100)) },
    { kind: "one digit", replacement: asGiven(toDecimal(number.toString().replace(/[1-9]|0$/, nextDigit))) },
  ];
}

function dateEdits(text: string): Edit[] {
  return [
    { kind: "day and month swapped", replacement: text.replace(/-(\d\d)-(\d\d)/, "-$2-$1") },
    { kind: "one digit", replacement: text.replace(/(?<=^\d{3})\d/, nextDigit) },
  ];
}

function textEdits(text: string, shape: Shape): Edit[] {
  if (parseTime(text)) return dateEdits(text);
  const format = shape.keyword("format");
  if (format === "currency") return [{ kind: "another value", replacement: text === "USD" ? "EUR" : "USD" }];
  const isId = format === "identifier" || /^\S*\d\S*$/.test(text);
  if (!isId) return [];
  return [{ kind: "invented id", replacement: /\d/.test(text) ? text.replace(/\d/g, nextDigit) : `${text}X` }];
}

function editsAt(place: Place): Edit[] {
  const { value, shape } = place;
  if (Array.isArray(value)) {
    return [...sampleIndexes(value.length)].flatMap((index): Edit[] => [
      { kind: "dropped line", replacement: value.toSpliced(index, 1) },
      { kind: "doubled line", replacement: value.toSpliced(index, 0, value[index]) },
    ]);
  }
  if (value === null || value === undefined) return [];
  if (shape.choices) {
    const others = shape.choices.filter((choice) => choice !== value && choice !== null);
    return others.slice(0, MAX_OTHER_CHOICES).map((choice) => ({ kind: "another value", replacement: choice }));
  }
  if (isNumeric(value) || shape.isDecimal) return numberEdits(place);
  return typeof value === "string" ? textEdits(value, shape) : [];
}

function swapped(output: unknown, one: Place, other: Place): unknown {
  const halfSwapped = setAt(copyJson(output), one.steps, other.value);
  return setAt(halfSwapped, other.steps, one.value);
}

/** Absurd variants of a good output. Some will not fit the schema, or will mean the same: the caller leaves those out. */
export function* mutantsOf(output: unknown, shape: Shape): Iterable<Mutant> {
  let earlierDate: Place | undefined;
  for (const place of placesIn(output, shape, sampleIndexes)) {
    const { field, steps, value } = place;
    for (const { kind, replacement } of editsAt(place)) {
      yield { field, kind, output: setAt(copyJson(output), steps, replacement) };
    }
    if (typeof value !== "string" || !parseTime(value)) continue;
    if (earlierDate) yield { field, kind: "swapped dates", output: swapped(output, place, earlierDate) };
    earlierDate = place;
  }
}
