import { fieldName } from "../../../analysis/leaves.ts";
import type { Printed } from "../../../grounding/printed.ts";
import type { ReviewForm } from "../../../server/reviews/form.ts";
import { Decimal, isDecimalText } from "../../../values/decimal.ts";
import { differences } from "../../../values/differences.ts";
import { placedLeaves } from "../../../values/leaves.ts";
import { fromPointer, getAt, type Step, toPointer } from "../../../values/pointer.ts";
import { withValueAt } from "../form/values.ts";
import { textOf } from "../kit/words.ts";

export type Spot = Pick<Printed, "start" | "end" | "line">;

const fold = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "");
const isIndex = (step: Step): boolean => /^\d+$/.test(String(step));

/** Finds values in a document by their text alone, so it also serves where no rule has looked. */
export class Locator {
  readonly #form: ReviewForm;
  readonly #words: Printed[];
  readonly #foldedLines: string[];
  readonly #byValue = new Map<string, Printed[]>();
  /** By a word's folded text, its places among the words. */
  readonly #byWord: Map<string, number[]>;

  constructor(form: ReviewForm) {
    this.#form = form;
    this.#words = form.printed.filter(({ kind }) => kind === "word");
    this.#foldedLines = form.lines.map(fold);
    this.#byWord = Map.groupBy(this.#words.keys(), (index) => this.#wordAt(index));
    for (const printed of form.printed.filter(({ kind }) => kind !== "word")) {
      for (const value of printed.values) this.#byValue.set(value, [...(this.#byValue.get(value) ?? []), printed]);
    }
  }

  #wordAt(index: number): string {
    return fold(this.#words[index]?.values[0] ?? "");
  }

  #spotsOf(value: unknown): Spot[] {
    const text = typeof value === "boolean" ? "" : textOf(value).trim();
    const figures = this.#byValue.get(isDecimalText(text) ? Decimal.of(text).toString() : text);
    if (figures) return figures;
    const sought = text.split(/\s+/).map(fold).filter(Boolean);
    const starts = this.#byWord.get(sought[0] ?? " ") ?? [];
    return starts
      .filter((start) => sought.every((word, place) => this.#wordAt(start + place) === word))
      .map((start) => ({ ...(this.#words[start] as Printed), end: this.#words[start + sought.length - 1]?.end ?? 0 }));
  }

  /** The place of the quote that this field must stand in, if it has one. */
  quoteOf(steps: Step[]): Step[] | undefined {
    const path = new Map(Object.entries(this.#form.quotes)).get(fieldName(steps));
    const indexes = steps.filter(isIndex).values();
    return path?.match(/\[\]|[^.[\]]+/g)?.map((step) => (step === "[]" ? (indexes.next().value ?? 0) : step));
  }

  isQuote(steps: Step[]): boolean {
    return Object.values(this.#form.quotes).includes(fieldName(steps));
  }

  #isQuoted({ line }: Spot, quote: unknown): boolean {
    const [quoted, printed = ""] = [fold(textOf(quote)), this.#foldedLines[line]];
    return quoted !== "" && (quoted.includes(printed) || printed.includes(quoted));
  }

  /** Where a field's value stands: in its quote, if it is there. */
  spotOf(output: unknown, steps: Step[]): Spot | undefined {
    const spots = this.#spotsOf(getAt(output, steps));
    const quoteSteps = this.quoteOf(steps);
    const quote = quoteSteps && getAt(output, quoteSteps);
    return spots.find((spot) => this.#isQuoted(spot, quote)) ?? spots[0];
  }

  /** The output after a field has changed, with that field's quote moved to where its new value stands. */
  withQuoteFollowing(output: unknown, original: unknown, steps: Step[], picked?: Spot): unknown {
    const quoteSteps = this.quoteOf(steps);
    if (!quoteSteps) return output;
    // On the way to "120", "1" and "12" are typed. Each is sought from the first quote, so that they lead nowhere.
    const asQuoted = withValueAt(output, quoteSteps, getAt(original, quoteSteps) ?? getAt(output, quoteSteps));
    const spot = picked ?? this.spotOf(asQuoted, steps);
    if (!spot || differences(original, asQuoted).length === 0) return asQuoted;
    // A row's quote is that row, wherever its other values stand.
    if (quoteSteps.some(isIndex)) {
      const isInRow = this.#isQuoted(spot, getAt(asQuoted, quoteSteps));
      return isInRow ? asQuoted : withValueAt(output, quoteSteps, this.#form.lines[spot.line]);
    }
    const sharesQuote = (other: Step[]): boolean =>
      toPointer(other) !== toPointer(steps) && toPointer(this.quoteOf(other) ?? []) === toPointer(quoteSteps);
    const others = placedLeaves(output)
      .map((leaf) => leaf.steps)
      .filter(sharesQuote);
    const lines = [spot, ...others.flatMap((other) => this.spotOf(asQuoted, other) ?? [])].map(({ line }) => line);
    return withValueAt(
      output,
      quoteSteps,
      this.#form.lines.slice(Math.min(...lines), Math.max(...lines) + 1).join("\n"),
    );
  }

  /** Each field that is no quote, with its place. */
  placesIn(output: unknown, picked: Record<string, Spot | undefined>): (Spot & { path: string })[] {
    const paths = placedLeaves(output)
      .filter(({ steps }) => !this.isQuote(steps))
      .map(({ steps }) => toPointer(steps));
    return paths.flatMap((path) => {
      const spot = picked[path] ?? this.spotOf(output, fromPointer(path));
      return spot ? [{ start: spot.start, end: spot.end, line: spot.line, path }] : [];
    });
  }
}
