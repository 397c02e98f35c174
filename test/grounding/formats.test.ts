import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { FORMATS } from "../../scripts/grounding/generator/formats.ts";
import { inventBill } from "../../scripts/grounding/generator/invent.ts";
import { withNoise } from "../../scripts/grounding/generator/noise.ts";
import { seeded } from "../../scripts/lib/traffic.ts";
import { judgeBillAsIs, stopping } from "../support/bills.ts";

/** The weights were fitted to lower seeds. */
const FIRST_SEED = 1_000_000;

function invented(seed) {
  const random = seeded(seed);
  const sheet = inventBill(random, { unknown: 0 });
  const decide = (source, field, value) =>
    judgeBillAsIs(source, { currency: sheet.currency, [field]: value }, sheet.locale).decision;
  return { ...sheet, random, decide };
}

describe("of a hundred invented bills", () => {
  const answers = Array.from({ length: 100 }, (_, index) => invented(FIRST_SEED + index)).flatMap((bill) => {
    const sources = Object.values(FORMATS).map((format) => format(bill.blocks, bill.random));
    const noisy = FORMATS.text(withNoise(bill.blocks, 0.15, bill.random));
    return Object.entries(bill.truth).flatMap(([field, right]) => {
      const isFar = (amount) => right.every((value) => Math.abs(Math.abs(amount) - value) > 0.05);
      const wrong = ["total", "amountDue", "tax"].includes(field) ? bill.amounts.filter(isFar).slice(-3) : [];
      return [...right.slice(-1), ...wrong].map((value) => ({
        isRight: right.includes(value),
        passes: sources.map((source) => bill.decide(source, field, value) === "PASS"),
        ifNoisy: bill.decide(noisy, field, value),
      }));
    });
  });
  const right = answers.filter(({ isRight }) => isRight);
  const wrong = answers.filter(({ isRight }) => !isRight);
  const shareOf = (some, holds) => some.filter(holds).length / some.length;

  test("right values pass, and other printed ones do not", () => {
    expect(shareOf(right, ({ passes }) => passes[0])).toBeGreaterThan(0.97);
    expect(shareOf(wrong, ({ passes }) => passes[0])).toBeLessThan(0.005);
  });

  test("text, Markdown, HTML, boxes and a side column agree", () => {
    expect(shareOf(answers, ({ passes }) => new Set(passes).size > 1)).toBeLessThan(0.002);
  });

  test("noise makes right values escalate, and seldom does worse", () => {
    expect(shareOf(right, ({ ifNoisy }) => ifNoisy === "ESCALATE")).toBeGreaterThan(0.02);
    expect(shareOf(right, ({ ifNoisy }) => ifNoisy === "BLOCK")).toBeLessThan(0.01);
    expect(shareOf(wrong, ({ ifNoisy }) => ifNoisy === "PASS")).toBeLessThan(0.005);
  });
});

test("no noise in any format lets a total pass that is not printed", async () => {
  const cases = fc.tuple(
    fc.integer({ min: FIRST_SEED, max: 2 * FIRST_SEED }),
    fc.constantFrom(...Object.values(FORMATS)),
  );
  await fc.assert(
    fc.property(cases, ([seed, format]) => {
      const { blocks, truth, amounts, random, decide } = invented(seed);
      const source = format(withNoise(blocks, 0.3, random), random);
      const total = Number(truth.total[0]);
      const altered = [total + 1, total * 100, total / 100, -total].map((value) => String(Number(value.toFixed(2))));
      for (const value of altered.filter((each) => !amounts.includes(each)))
        expect(decide(source, "total", value), value).not.toBe("PASS");
    }),
  );
});

describe("HTML", () => {
  const evidenceIn = (source, fields) => {
    const verdict = judgeBillAsIs(source, fields);
    expect(stopping(verdict)).toEqual([]);
    return verdict.evidence.map(({ start, end }) => source.slice(start, end));
  };

  test("gives offsets into the markup, across entities and elements", () => {
    const source =
      "<h1>Smith &amp; Sons</h1><table><tr><td><p>Total</p><td><b>&euro;</b>1&nbsp;044<span>,50</span></table>";
    expect(evidenceIn(source, { vendor: "Smith & Sons", total: "1044.5" })).toEqual([
      "Smith &amp; Sons",
      "1&nbsp;044<span>,50",
    ]);
  });

  test("is read past a nested table", () => {
    const source =
      "<table><tr><td><table><tr><td>Tea</td><td>4.00</td></tr></table></td></tr><tr><td>Total</td><td>4.00</td></tr></table>";
    expect(evidenceIn(source, { total: "4" })).toEqual(["4.00"]);
  });

  test.each([
    "<!-- Total 99.00 -->",
    "<script>Total 99.00</script>",
    '<div style="display: none">Total 99.00</div>',
    '<a title="Total 99.00">Help</a>',
  ])("holds no evidence in %s", (unseen) => {
    expect(judgeBillAsIs(`<p>Thank you</p>${unseen}`, { total: "99" }).decision).toBe("BLOCK");
  });

  test("that nests without end is refused", () => {
    expect(() => judgeBillAsIs(`<p>${"<div>".repeat(600)}</p>`, { total: "1" })).toThrow(
      "limit of 512 nested elements",
    );
  });
});

describe("positioned text", () => {
  const spans = [
    { text: "44.00", box: [0.8, 0.31, 0.9, 0.33], page: 2 },
    { text: "Acme", box: [0.1, 0.1, 0.2, 0.12], page: 1 },
    { text: "Total", box: [0.1, 0.3, 0.2, 0.32], page: 2 },
    { text: "Tools", box: [0.21, 0.1, 0.3, 0.12], page: 1 },
  ];

  test("gives evidence its page, its box and its offsets in the spans' lines", () => {
    expect(judgeBillAsIs({ spans }, { vendor: "Acme Tools", total: "44" }).evidence).toEqual([
      { path: "/vendor", start: 6, end: 22, page: 1, box: [0.1, 0.1, 0.3, 0.12] },
      { path: "/total", start: 0, end: 5, page: 2, box: [0.8, 0.31, 0.9, 0.33] },
    ]);
  });

  test("is read from the right where its script is", () => {
    const word = (text, left, top) => ({ text, box: [left, top, left + 0.1, top + 0.02], page: 1 });
    const page = [
      word("الفرعي", 0.69, 0.1),
      word("المجموع", 0.8, 0.1),
      word("40.00", 0.1, 0.1),
      word("الإجمالي", 0.8, 0.2),
      word("46.00", 0.1, 0.2),
    ];
    expect(stopping(judgeBillAsIs({ spans: page }, { subtotal: "40", total: "46" }))).toEqual([]);
  });

  test("that the scanner doubts cannot block", () => {
    const decide = (confidence) =>
      judgeBillAsIs({ spans: spans.map((span) => ({ ...span, confidence })) }, { total: "91" }).decision;
    expect([0.99, 0.4].map(decide)).toEqual(["BLOCK", "ESCALATE"]);
  });

  test.each([
    [{ box: [10, 20, 110, 40] }, "/source/spans/0/box/0: Expected a share, from 0 to 1"],
    [{ box: [0.5, 0.1, 0.2, 0.2] }, "/source/spans/0/box: Expected [left, top, right, bottom]"],
    [{ page: 0 }, "/source/spans/0/page: Pages count from 1"],
    [{ confidence: 97 }, "/source/spans/0/confidence: Expected a share, from 0 to 1"],
  ])("with %j is refused", (change, message) => {
    expect(() => judgeBillAsIs({ spans: [{ ...spans[0], ...change }] }, {})).toThrow(message);
  });

  test("of any shape is read without an error", async () => {
    const share = fc.constantFrom(0, 0.1, 0.5, 0.5, 1);
    const span = fc.record({
      text: fc.constantFrom("", " ", "Total", "4.00", "a\nb", "مجموع", "&amp;", "\t"),
      box: fc
        .tuple(share, share, share, share)
        .map(([a, b, c, d]) => [Math.min(a, c), Math.min(b, d), Math.max(a, c), Math.max(b, d)]),
      page: fc.integer({ min: 1, max: 2 }),
    });
    await fc.assert(
      fc.property(fc.array(span, { maxLength: 12 }), (spans) => {
        const { findings } = judgeBillAsIs({ spans }, { vendor: "Total", total: "4", number: "4" });
        expect(findings.map(({ code }) => code)).not.toContain("RULE_ERROR");
      }),
    );
  });
});

test("a form feed gives evidence its page", () => {
  expect(judgeBillAsIs("Tea 4.00\fTotal 4.00", { total: "4" }).evidence).toEqual([
    { path: "/total", start: 15, end: 19, page: 2 },
  ]);
});

test("text with a space after every character is closed up", () => {
  const source = "I n v o i c e  n u m b e r  7 6 2 5\nA m o u n t  d u e  € 9 9 . 0 0";
  expect(stopping(judgeBillAsIs(source, { number: "7625", amountDue: "99", currency: "EUR" }))).toEqual([]);
});

test("no text makes a role's reader throw", async () => {
  const pieces = fc.constantFrom(
    ..."019.,-/%#(): \n\t|\f€年",
    ...[
      "Total",
      "VAT",
      "No",
      "Date",
      "Cash",
      "Change",
      "Credit note",
      "4.00",
      "20",
      "1/2/26",
      "  ",
      "<td>",
      "<tr>",
      "</table>",
      "&amp;",
      "\\_",
    ],
  );
  const fields = {
    vendor: "Total VAT",
    number: "20",
    date: "2026-01-02",
    dueDate: "2026-02-01",
    currency: "EUR",
    tax: "4",
    total: "4",
    amountDue: "20",
  };
  await fc.assert(
    fc.property(fc.array(pieces, { maxLength: 40, size: "max" }), (parts) => {
      expect(judgeBillAsIs(parts.join(""), fields).findings.map(({ code }) => code)).not.toContain("RULE_ERROR");
    }),
  );
});
