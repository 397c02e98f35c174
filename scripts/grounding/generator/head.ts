// The issuer, the numbers and the dates of a bill.
import type { Language } from "../../../src/grounding/vocabulary/language.ts";
import { chunk } from "../../../src/values/collections.ts";
import type { Block } from "./sheet.ts";
import { isoDate, type Writer } from "./writer.ts";

type Entry = [label: string, value: string];

export class Head {
  readonly blocks: Block[] = [];
  readonly truth: Record<"date" | "dueDate" | "number", string[]> = { date: [], dueDate: [], number: [] };
  /** What a receipt prints below its sums. */
  readonly foot: Block[] = [];
  readonly #writer: Writer;
  readonly #day: number;

  constructor(writer: Writer) {
    this.#writer = writer;
    this.#day = writer.between(17_000, 21_000);
    const street = writer.shuffled([writer.cased(writer.nonsense()), writer.between(1, 3_000)]).join(" ");
    const town = `${writer.digits(5)} ${writer.cased(writer.nonsense())}`;
    this.blocks.push([[writer.cased(writer.nonsense(2))], [street], [town]]);
  }

  #numberLabel(entry: keyof Language): string {
    const writer = this.#writer;
    const name = writer.word(entry);
    const number = writer.word("number");
    return writer.label(
      writer.pick([`${name} ${number}`, `${name} ${number}`, `${number} ${name}`, `${name} #`, name]),
    );
  }

  #otherNumbers(max: number): Entry[] {
    const writer = this.#writer;
    const label = (): string => {
      if (writer.unknown > 0 && writer.chance(0.4)) {
        return writer.label(writer.nonsense(), writer.pick(["", "#", writer.word("number")]));
      }
      return this.#numberLabel("otherNumber");
    };
    return Array.from({ length: writer.between(0, max) }, () => [label(), writer.id()]);
  }

  #dateEntry(entry: keyof Language, days: number): Entry {
    const writer = this.#writer;
    return [
      writer.label(writer.word(entry), entry === "otherDate" && writer.chance(0.5) ? writer.word("date") : ""),
      writer.date(this.#day + days),
    ];
  }

  /** Labels beside their values, above them, or in two columns. */
  #layOut(entries: Entry[]): Block[] {
    const layout = this.#writer.pick(["beside", "beside", "joined", "joined", "above", "two columns"]);
    if (layout === "beside") return [entries];
    if (layout === "joined") return [entries.map((entry) => [entry.join(" ")])];
    const size = layout === "above" ? 4 : 2;
    const groups = chunk(entries, size);
    if (layout === "two columns") return [groups.map((group) => group.flat())];
    return groups.map((group) => [group.map(([label]) => label.replace(/:$/, "")), group.map(([, value]) => value)]);
  }

  ofReceipt(): void {
    const writer = this.#writer;
    const entries = this.#otherNumbers(3);
    const kinds = writer.pick([
      [],
      ["invoice"],
      ["receipt"],
      ["receipt"],
      ["sale"],
      ["invoice", "sale"],
      ["invoice", "receipt"],
      ["receipt", "sale"],
    ] as const);
    for (const kind of kinds.filter((each) => writer.knows(each))) {
      const id = writer.id();
      entries.push([this.#numberLabel(kind), id]);
      if (this.truth.number.length === 0) this.truth.number = [id];
    }
    if (this.truth.number.length === 0 && writer.chance(0.5)) {
      const id = writer.id();
      entries.push([writer.label(writer.word("number")), id]);
      this.truth.number = [id];
    }
    if (writer.unknown > 0 && writer.chance(0.2)) {
      this.foot.push([[`${writer.word(writer.pick(["receipt", "invoice"]))} ${writer.nonsense(2)} ${writer.id()}`]]);
    }
    const time = writer.chance(0.8) ? ` ${writer.between(10, 23)}:${writer.between(10, 59)}` : "";
    const stamp = `${writer.date(this.#day)}${time}`;
    const lead = writer.pick([
      "",
      "",
      "",
      writer.label(writer.word("date")),
      writer.label(writer.word("date")),
      `${writer.nonsense()} ${writer.digits(2)}`,
    ]);
    this.truth.date = [isoDate(this.#day)];
    const place = writer.chance(0.6) ? this.blocks : this.foot;
    place.push([[`${lead} ${stamp}`.trim()]]);
    if (writer.chance(0.25)) this.foot.push([[stamp]]);
    if (entries.length > 0) this.blocks.push(...this.#layOut(writer.shuffled(entries)));
    if (writer.chance(0.15)) {
      this.foot.push([this.#dateEntry(writer.pick(["deadline", "deadline", "otherDate"]), writer.between(7, 400))]);
    }
    if (writer.unknown > 0 && writer.chance(0.15)) {
      this.foot.push([[`${writer.nonsense(3)} ${writer.date(this.#day + writer.between(-900, 90))}`]]);
    }
  }

  ofNote(): void {
    const writer = this.#writer;
    const id = writer.id();
    const others = this.#otherNumbers(2).map((entry) => entry.join(" "));
    const parts = [`${this.#numberLabel("invoice")} ${id}`, ...others];
    this.blocks.length = 0;
    this.blocks.push(writer.chance(0.5) ? [[parts.join(", ")]] : parts.map((part) => [part]));
    this.truth.number = [id];
  }

  ofInvoice(): void {
    const writer = this.#writer;
    const id = writer.id();
    const title = writer.cased(writer.word("invoice"));
    const entries = this.#otherNumbers(4);
    if (writer.chance(0.1)) {
      const buyer = writer.cased(writer.word("buyer"));
      this.foot.unshift([[buyer], [`${writer.label(writer.word("number"))} ${writer.id()}`]]);
    }
    const ownDate = this.#dateEntry(writer.pick(["issueDate", "issueDate", "date"]), 0);
    const way = writer.pick(["field", "field", "field", "field", "title", "sentence", "bare"]);
    const address = `${writer.digits(writer.between(3, 5))} ${writer.cased(writer.nonsense())}`;
    if (way === "field") {
      this.blocks.push(writer.pick([[[title]], [[title]], [[title], [address]], [[title, address]]]));
      entries.push([this.#numberLabel("invoice"), id]);
    }
    if (way === "title") this.blocks.push([[`${title} ${id}`]]);
    if (way === "sentence") {
      this.blocks.push([
        [`${this.#numberLabel("invoice")} ${id} ${writer.pick(["vom", "du", "-", "от"])} ${ownDate[1]}`],
      ]);
    }
    if (way === "bare") {
      this.blocks.push([
        [title],
        ...(writer.chance(0.4) ? [[writer.nonsense(3)]] : []),
        [`${writer.pick(["#", writer.label(writer.word("number"))])} ${id}`],
      ]);
    }
    const isUnlabelled = way !== "sentence" && writer.chance(0.1);
    if (isUnlabelled) this.blocks.push([[`${writer.cased(writer.nonsense())}, ${ownDate[1]}`]]);
    if (way !== "sentence" && !isUnlabelled) entries.push(ownDate);
    this.truth.number = [id];
    this.truth.date = [isoDate(this.#day)];

    entries.push(...this.#otherDates());
    if (writer.chance(0.15)) this.foot.push([[writer.label(writer.word("number")), writer.id()]]);
    if (writer.chance(0.3)) {
      this.foot.push([
        [writer.pick([this.#numberLabel("invoice"), writer.nonsense(2), this.#numberLabel("otherNumber")]), id],
      ]);
    }
    if (writer.chance(0.12)) this.#referToEarlierBill();
    if (writer.chance(0.15)) this.#listDays();
    const days = writer.pick([7, 14, 30, 60]);
    const terms = writer.pick(["none", "field", "field", "sentence"]);
    if (terms !== "none") this.truth.dueDate = [isoDate(this.#day + days)];
    if (terms === "field") entries.push(this.#dateEntry("dueDate", days));
    if (terms === "sentence") this.#termsInWords(days);
    if (entries.length > 0) this.blocks.push(...this.#layOut(writer.shuffled(entries)));
  }

  #otherDates(): Entry[] {
    const writer = this.#writer;
    const entries: Entry[] = [];
    for (let count = writer.between(0, 2); count > 0; count--) {
      entries.push(this.#dateEntry("otherDate", -writer.between(1, 30)));
    }
    if (writer.unknown > 0 && writer.chance(0.3)) {
      entries.push([
        writer.label(writer.nonsense(), writer.pick(["", writer.word("date")])),
        writer.date(this.#day - writer.between(1, 60)),
      ]);
    }
    if (writer.chance(0.1)) {
      entries.push([
        writer.label(writer.word("otherDate")),
        `${writer.date(this.#day - 31)} - ${writer.date(this.#day - 1)}`,
      ]);
    }
    return entries;
  }

  #referToEarlierBill(): void {
    const writer = this.#writer;
    const lead = writer.chance(0.6) ? `${writer.nonsense(2)} ` : "";
    this.foot.push([
      [
        `${lead}${this.#numberLabel("invoice")} ${writer.id()} ${writer.pick(["vom", writer.word("date")])} ${writer.date(this.#day - 40)}`,
      ],
    ]);
  }

  /** The days on which the work was done. */
  #listDays(): void {
    const writer = this.#writer;
    const days = Array.from({ length: writer.between(2, 6) }, () => this.#day - writer.between(1, 4));
    const rows = days.map((day) => [writer.date(day), writer.nonsense(2), writer.pick(["0.50", "1.25", "2"])]);
    this.foot.push([
      [writer.cased(writer.word("date")), writer.nonsense(), writer.cased(writer.word("quantity"))],
      ...rows,
    ]);
  }

  #termsInWords(days: number): void {
    const writer = this.#writer;
    const due = writer.word("dueDate");
    const day = writer.date(this.#day + days);
    const real = writer.pick([
      `${due} ${day}`,
      `${due} ${day}`,
      `${due} ${days} ${writer.nonsense()} ${day}`,
      `${writer.nonsense()} ${day} ${due}`,
    ]);
    const early = writer.date(this.#day + 5);
    const discount = `2% ${writer.word("earlyDiscount")}`;
    const offer = writer.pick([`${due} ${early} ${discount}`, `${discount} ${due} ${early}`]);
    const hasOffer = writer.knows("earlyDiscount") && writer.chance(0.8);
    const lead = writer.chance(0.5) ? `${writer.nonsense(2)} ` : "";
    this.foot.push([[lead + writer.shuffled(hasOffer ? [real, offer] : [real]).join(", ")]]);
  }

  footer(): Block[] {
    const entries = this.#otherNumbers(3);
    return entries.length > 0 ? [entries.map((entry) => [entry.join(" ")])] : [];
  }
}
