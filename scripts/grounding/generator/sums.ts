// The line items of a bill and the sums under them.
import type { Language } from "../../../src/grounding/vocabulary/language.ts";
import type { Block, Sheet } from "./sheet.ts";
import type { Writer } from "./writer.ts";

const RATES = [5, 6, 7, 8, 8.25, 9, 10, 13, 19, 20, 21, 23, 25];
/** Names that hold a word of the vocabulary, as real ones do. */
const AWKWARD_ITEMS = [
  "Total care toothpaste",
  "Candy bar",
  "Gift card",
  "Hair net",
  "Room service",
  "Dim sum",
  "Oil change",
  "Steak tips",
];

interface Taxed {
  net: number;
  tax: number;
  gross: number;
}

interface TaxedPart extends Taxed {
  rate: number;
}

export class Sums {
  readonly blocks: Block[] = [];
  readonly truth: Record<"total" | "amountDue" | "subtotal" | "tax", number[]> = {
    total: [],
    amountDue: [],
    subtotal: [],
    tax: [],
  };
  readonly printed: number[] = [];
  charge: Sheet["charge"];
  /** What the bill comes to so far. */
  sum = 0;
  readonly #writer: Writer;
  readonly #lines: number[] = [];

  constructor(writer: Writer) {
    this.#writer = writer;
  }

  money(cents: number): string {
    this.printed.push(cents);
    return this.#writer.money(cents);
  }

  newBlock(...rows: string[][]): void {
    this.blocks.push(rows);
  }

  row(cents: number, ...label: string[]): void {
    this.blocks.at(-1)?.push([this.#writer.label(...label), this.money(cents)]);
  }

  line(cents: number, ...entries: (keyof Language)[]): void {
    this.row(cents, ...entries.map((entry) => this.#writer.word(entry)));
  }

  items(count: number, hasColumns: boolean): void {
    const writer = this.#writer;
    const prices: number[] = [];
    const repeats = writer.pick([0, 0, 0.2, 0.7]);
    const scale = writer.pick([5, 20, 20, 100, 1_000]);
    const step = writer.pick([1, 1, 10, 50, 100]);
    const headings = [
      writer.nonsense(),
      writer.word("quantity"),
      writer.word("unitPrice"),
      writer.word(writer.pick(["amount", "amount", "total"])),
    ];
    this.newBlock(...(hasColumns ? [headings.map((heading) => writer.cased(heading))] : []));
    for (let index = 0; index < count; index++) {
      const isRepeat = index > 0 && writer.chance(repeats);
      const price = isRepeat
        ? writer.pick(prices)
        : step * writer.between(Math.ceil(50 / step), Math.ceil((scale * 100) / step));
      prices.push(price);
      const quantity = writer.chance(0.7) ? 1 : writer.between(2, 9);
      const isAwkward = writer.unknown > 0 && writer.chance(0.04);
      const name = writer.cased(isAwkward ? writer.pick(AWKWARD_ITEMS) : writer.nonsense(writer.between(1, 3)));
      const amount = this.money(price * quantity);
      const cells = hasColumns
        ? [name, String(quantity), this.money(price), amount]
        : [quantity > 1 ? `${quantity} ${name}` : name, amount];
      this.blocks.at(-1)?.push(cells);
      this.#lines.push(price * quantity);
      this.sum += price * quantity;
    }
  }

  /** Leaves the items out, as a card slip or a summary page does. */
  hideItems(): void {
    this.blocks.length = 0;
    this.printed.length = 0;
  }

  subtotal(): void {
    const writer = this.#writer;
    if (writer.chance(0.15)) this.line(this.sum, "total", "excluding", "tax");
    else this.line(this.sum, writer.knows("net") && writer.chance(0.15) ? "net" : "subtotal");
    this.truth.subtotal.push(this.sum);
  }

  discount(): void {
    const discount = Math.round((this.sum * this.#writer.pick([3, 5, 10, 15, 20, 40])) / 100);
    this.line(this.#writer.chance(0.6) ? -discount : discount, "discount");
    this.sum -= discount;
  }

  addCharge(): void {
    const fee = Math.ceil((this.sum * this.#writer.between(2, 15)) / 1_000) * 10;
    const label = this.#writer.word("charge");
    this.row(fee, label);
    this.charge = { label, value: this.#writer.value(fee) };
    this.sum += fee;
  }

  /** The sum in one part or two, each with its rate. */
  #parts(): { amount: number; rate: number }[] {
    const [rate = 0, other = 0] = this.#writer.shuffled(RATES);
    const [first = 0] = this.#lines;
    const isSplit = first < this.sum && this.#lines.length > 1 && this.#writer.chance(0.3);
    return isSplit
      ? [
          { amount: first, rate },
          { amount: this.sum - first, rate: other },
        ]
      : [{ amount: this.sum, rate }];
  }

  addTax(): void {
    const writer = this.#writer;
    const parts = this.#parts().map(({ amount, rate }) => ({
      rate,
      amount,
      tax: writer.chance(0.03) ? 0 : Math.round((amount * rate) / 100),
    }));
    const showsRate = writer.chance(0.55);
    const showsBase = showsRate && writer.chance(0.15);
    for (const { amount, rate, tax } of parts) {
      this.row(tax, writer.word("tax"), showsRate ? `${rate}%` : "", showsBase ? this.money(amount) : "");
    }
    const all = parts.reduce((sum, { tax }) => sum + tax, 0);
    if (writer.chance(parts.length > 1 ? 0.4 : 0.04)) this.line(all, "total", "tax");
    this.truth.tax = [all];
    this.sum += all;
  }

  /** Tax that the prices already hold, in lines or in a table. */
  includedTax(): void {
    const parts = this.#parts().map(({ amount: gross, rate }) => {
      const tax = Math.round((gross * rate) / (100 + rate));
      return { rate, gross, tax, net: gross - tax };
    });
    const tax = parts.reduce((sum, part) => sum + part.tax, 0);
    const all = { gross: this.sum, tax, net: this.sum - tax };
    this.truth.tax = [tax];
    if (this.#writer.chance(0.2)) this.#taxInSentences(parts, all);
    else if (this.#writer.chance(0.4)) this.#taxInRows(parts, all);
    else this.#taxInTable(parts, all);
  }

  #taxInSentences(parts: TaxedPart[], all: Taxed): void {
    const writer = this.#writer;
    const named = (entry: keyof Language, cents: number): string =>
      `${writer.cased(writer.word(entry))} ${this.money(cents)}`;
    const lineOf = ({ rate, net, tax, gross }: TaxedPart): string[] => [
      `${writer.word("tax")} ${rate}% ${named("subtotal", net)} ${named("tax", tax)} ${named(writer.pick(["total", "final"]), gross)}`,
    ];
    this.newBlock(...parts.map(lineOf));
    if (parts.length === 1) this.truth.subtotal.push(all.net);
  }

  #taxInRows(parts: TaxedPart[], all: Taxed): void {
    const writer = this.#writer;
    this.newBlock();
    if (writer.chance(0.5)) {
      this.line(all.net, "subtotal");
      this.truth.subtotal.push(all.net);
    }
    const lead = writer.pick([
      "",
      writer.word("including"),
      writer.knows("ofWhich") ? `${writer.pick(["", "", writer.word("total")])} ${writer.word("ofWhich")}`.trim() : "",
    ]);
    for (const { rate, tax } of parts) this.row(tax, lead, writer.word("tax"), writer.chance(0.8) ? `${rate}%` : "");
  }

  #taxInTable(parts: TaxedPart[], all: Taxed): void {
    const writer = this.#writer;
    const columns = writer.shuffled(
      (["net", "tax", "gross"] as const).filter((part) => part === "tax" || writer.chance(0.8)),
    );
    const names = { net: "subtotal", tax: "tax", gross: "total" } as const;
    if (writer.knows("breakdown") && writer.chance(0.5)) this.newBlock([writer.cased(writer.word("breakdown"))]);
    const heading = (part: keyof typeof names): string =>
      writer.cased(writer.word(part !== "tax" && writer.chance(0.2) ? "amount" : names[part]));
    this.newBlock([writer.pick(["%", writer.nonsense(), `${writer.word("tax")} %`]), ...columns.map(heading)]);
    const lead = writer.pick(["", "A ", `${writer.word("tax")} `]);
    const percent = writer.pick(["%", "%", ""]);
    for (const part of parts) {
      this.blocks.at(-1)?.push([`${lead}${part.rate}${percent}`, ...columns.map((column) => this.money(part[column]))]);
    }
    const hasSumRow = writer.chance(parts.length > 1 ? 0.6 : 0.3);
    if (hasSumRow) {
      this.blocks
        .at(-1)
        ?.push([writer.cased(writer.word("total")), ...columns.map((column) => this.money(all[column]))]);
    }
    if (columns.includes("net") && (hasSumRow || parts.length === 1)) this.truth.subtotal.push(all.net);
  }

  total(entry: "total" | "final" | "due" | "amount" | "net" | "subtotal"): void {
    const joint = this.#writer.knows("ofWhich") && this.#writer.chance(0.2) ? "ofWhich" : "including";
    if (entry === "total" && this.#writer.chance(0.12)) this.line(this.sum, "total", joint, "tax");
    else this.line(this.sum, entry);
    this.truth.total.push(this.sum);
    this.truth.amountDue = [this.sum];
  }
}
