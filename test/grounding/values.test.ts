import { date, decimal } from "assay-gate";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import * as z from "zod";
import { LANGUAGES } from "../../src/grounding/vocabulary/words.ts";
import { judgeBy } from "../support/verdicts.ts";

const check = judgeBy({
  schema: z
    .strictObject({ n: decimal(), currency: z.string(), day: date(), quote: z.string(), id: z.string() })
    .partial(),
  rules: (rule) => [
    rule.numberInSource("n", "n", { currency: "currency" }),
    rule.dateInSource("day", "day"),
    rule.quoted("quote", "quote"),
    rule.cited("id", "id"),
  ],
});

/** The evidence of a pass, or else the decision. */
function ground(output, source, locale?) {
  const { decision, evidence } = check(output, { source, context: { locale } });
  return decision === "PASS" ? source.slice(evidence[0].start, evidence[0].end) : decision;
}

describe("numbers", () => {
  test.each([
    ["1234.5", "Sum 1,234.50 due", "1,234.50"],
    ["1234.5", "Summe 1.234,50 €", "1.234,50"],
    ["1234.5", "Total 1 234,50 €", "1 234,50"],
    ["1234.5", "Total 1\u202f234,50", "1\u202f234,50"],
    ["12.5", "Total 12€50", "12€50"],
    ["1234.5", "Total 1 234€50", "1 234€50"],
    ["12.5", "合计 十二元五", "十二元五"],
    ["12.5", "合计12元5角", "12元5角"],
    ["31", "TOTAL : 31.OO", "31.OO"],
    ["103.55", "TOTAL 103. 55\nVISA", "103. 55"],
    ["55", "See page 103. 55 items came.", "55"],
    ["1234.5", "CHF 1’234.50", "1’234.50"],
    ["123456", "₹1,23,456", "1,23,456"],
    ["19", "😀 19,00 €", "19,00"],
    ["7.49", "Tea RM7.49S", "7.49"],
    ["0.4", "Change RM .40", ".40"],
    ["-3178.5", "Loss (3,178.5)", "3,178.5"],
    ["-5.25", "Refund −5.25", "5.25"],
    ["-5.25", "Refund -$5.25", "5.25"],
    ["-5.25", "Refund 5.25-", "5.25"],
    ["1234.5", "合计１，２３４．５０元", "１，２３４．５０"],
    ["1200000", "about 1.2 million users", "1.2 million"],
    ["1200000", "1,2 Mio. Euro", "1,2 Mio"],
    ["12000", "共1.2万", "1.2万"],
    ["350000000", "3亿5000万", "3亿5000万"],
    ["1200", "人民币壹仟贰佰元整", "壹仟贰佰元"],
    ["10005.35", "壹万零伍元叁角伍分", "壹万零伍元叁角伍分"],
  ])("%s is in %j", (n, source, evidence) => {
    expect(ground({ n }, source)).toBe(evidence);
  });

  test.each([
    ["19", "119.00"],
    ["19", "19.50"],
    ["19", "19€50"],
    ["234.5", "1,234.50"],
    ["234.5", "1 234,50"],
    ["1042", "INV-1042"],
    ["12", "on 12/01/2027"],
    ["5.25", "-5.25"],
    ["3178.5", "(3,178.5)"],
    ["1.2", "1.2 million"],
    ["102", "10²"],
  ])("%s is not in %j", (n, source) => {
    expect(ground({ n }, source)).toBe("BLOCK");
  });

  test.each([
    ["the locale", "48.000", "de-DE", undefined, "48000", "48"],
    ["the locale", "48.000", "en-US", undefined, "48", "48000"],
    ["the currency", "48,000", "id-ID", "IDR", "48000", "48"],
    ["the currency", "48.000", "en-US", "KWD", "48", "48000"],
    ["the document", "48.000 and 12,50", undefined, undefined, "48000", "48"],
    ["the document, over the locale", "48.000 and 1,012.50", "de-DE", undefined, "48", "48000"],
  ])("%s settles %j", (_, source, locale, currency, right, wrong) => {
    expect(ground({ n: right, currency }, source, locale)).toMatch(/^48/);
    expect(ground({ n: wrong, currency }, source, locale)).toBe("BLOCK");
  });

  test("what nothing settles is escalated", () => {
    expect(["48", "48000", "49"].map((n) => ground({ n }, "48.000"))).toEqual(["ESCALATE", "ESCALATE", "BLOCK"]);
  });

  test("any amount is found as Intl writes it, and no other amount is", async () => {
    const locales = fc.constantFrom("en-US", "de-DE", "fr-FR", "de-CH", "en-IN", "es-ES", "ms-MY", "zh-CN");
    await fc.assert(
      fc.property(
        fc.integer({ min: -1e9, max: 1e9 }),
        fc.integer({ min: -1e9, max: 1e9 }),
        locales,
        (cents, other, locale) => {
          const source = `Total: ${new Intl.NumberFormat(locale, { style: "currency", currency: "EUR" }).format(cents / 100)}.`;
          const finds = (each) => check({ n: (each / 100).toFixed(2) }, { source, context: { locale } }).decision;
          expect(finds(cents), source).toBe("PASS");
          for (const wrong of [other, cents * 100, -cents, cents % 100_000])
            if (wrong !== cents) expect(finds(wrong), source).toBe("BLOCK");
        },
      ),
    );
  });
});

describe("dates", () => {
  test.each([
    ["2027-01-02", undefined],
    ["2027年1月2日", undefined],
    ["January 2nd, 2027", undefined],
    ["2 JAN 27", undefined],
    ["02-Jan-2027", undefined],
    ["2. Januar 2027", undefined],
    ["2 de enero de 2027", undefined],
    ["2 janv. 2027", undefined],
    ["20270102", "en-GB"],
    ["02/01/27", "en-MY"],
    ["2.1.2027", "de-DE"],
    ["1/2/2027", "en-US"],
  ])("%j is 2 January 2027", (text, locale) => {
    expect(ground({ day: "2027-01-02" }, `Date: ${text} 10:15`, locale)).toBe(text);
    expect(ground({ day: "2027-02-01" }, `Date: ${text} 10:15`, locale)).toBe("BLOCK");
  });

  test("the day order is escalated unless something shows it", () => {
    expect(ground({ day: "2027-01-02" }, "02/01/2027")).toBe("ESCALATE");
    expect(ground({ day: "2027-01-02" }, "02/01/2027, due 31/01/2027")).toBe("02/01/2027");
  });

  test("any date is found as Intl writes it, and the next day is not", async () => {
    const days = fc.integer({ min: 11_000, max: 25_000 }).map((day) => day * 86_400_000);
    const locales = fc.constantFrom("en-US", "en-GB", "de-DE", "fr-FR", "es-ES", "ms-MY", "id-ID", "zh-CN");
    await fc.assert(
      fc.property(days, locales, fc.constantFrom("short", "medium", "long"), (time, locale, dateStyle) => {
        const source = new Intl.DateTimeFormat(locale, { dateStyle, timeZone: "UTC" }).format(time);
        const finds = (at) =>
          check({ day: new Date(at).toISOString().slice(0, 10) }, { source, context: { locale } }).decision;
        expect([finds(time), finds(time + 86_400_000)], source).toEqual(["PASS", "BLOCK"]);
      }),
    );
  });
});

describe("quotes and ids", () => {
  test.each([
    ['say "no" - it\'s fine...', "I say “no” — it’s\r\n  fine… OK", "say “no” — it’s\r\n  fine…"],
    ["café office", "a cafe\u0301 oﬃce", "cafe\u0301 oﬃce"],
    ["Total: 19", "Total : １９ EUR", "Total : １９"],
    ["价税合计800元", "，价税\n合计 800元。", "价税\n合计 800元"],
  ])("%j is quoted from %j", (quote, source, evidence) => {
    expect(ground({ quote }, source)).toBe(evidence);
  });

  test.each([
    ["19.00 EUR", "119.00 EUR"],
    ["Total 19", "Total 19.50"],
    ["Total 19", "Total 1 9"],
    ["5.00 back", "-5.00 back"],
    ["able to pay", "unable to pay"],
    ["INV", "INV-1042"],
    ["", "anything"],
  ])("%j is not quoted from %j", (quote, source) => {
    expect(ground({ quote }, source)).toBe("BLOCK");
  });

  test.each([
    ["INV-1042", "No.inv–1042.", "inv–1042"],
    ["DE89370400440532013000", "IBAN DE89 3704 0044 0532 0130 00", "DE89 3704 0044 0532 0130 00"],
    ["INV-88", "号码INV-88，", "INV-88"],
    ["INV-104", "INV-1042", "BLOCK"],
    ["1042", "INV-1042", "BLOCK"],
    ["INV-104219", "INV-1042 19", "BLOCK"],
  ])("id %j in %j gives %j", (id, source, evidence) => {
    expect(ground({ id }, source)).toBe(evidence);
  });
});

test("without a source, a grounded field is blocked and not re-asked", () => {
  expect(check({ n: 1 })).toMatchObject({ findings: [{ code: "SOURCE_MISSING" }], retry: { retryable: false } });
});

test("no text makes a reader throw", async () => {
  const pieces = fc.constantFrom(
    ..."01239.,'-/:()%$ \n万亿元角零十年月日…",
    "000",
    "mar",
    " 2003-03-03 ",
    "million",
    "\u202f",
    "\ud83d",
    "１",
  );
  await fc.assert(
    fc.property(fc.array(pieces, { maxLength: 30, size: "max" }), (parts) => {
      const { findings } = check({ n: 3, day: "2003-03-03", quote: "3", id: "3" }, { source: parts.join("") });
      expect(findings.map(({ code }) => code)).not.toContain("RULE_ERROR");
    }),
  );
});

test.each([
  ["2027-01-15", "Table 4 Jan 15, 2027", "Jan 15, 2027"],
  ["2027-10-05", "05October2027", "05October2027"],
  ["2027-01-31", "01.01.2027-31.01.2027", "31.01.2027"],
])("%s is in %j", (day, source, evidence) => {
  expect(ground({ day }, source)).toBe(evidence);
});

test("where spaces group digits, only their product shows a count and a price to be two numbers", () => {
  expect(ground({ n: "545" }, "Pompe 3 545,00 1 635,00", "fr-FR")).toBe("545,00");
  expect(ground({ n: "545" }, "Pompe 3 545,00 7 090,00", "fr-FR")).toBe("BLOCK");
});

test("an id may be printed in groups", () => {
  expect(ground({ id: "81234567800021" }, "SIRET 812 345 678 00021")).toBe("812 345 678 00021");
});

test.each([
  ["0.79", "Summe ,79 €", ",79"],
  ["42.5", "Total 42€ 50", "42€ 50"],
  ["1234.5", "المجموع ١٬٢٣٤٫٥٠", "١٬٢٣٤٫٥٠"],
  ["-500", "値引 △500", "500"],
  ["1200000", "1,2 млн руб.", "1,2 млн"],
])("%s is in %j", (n, source, evidence) => {
  expect(ground({ n }, source)).toBe(evidence);
});

test.each([
  ["2026-04-20", "令和08年04月20日", "2008-04-20"],
  ["2026-04-20", "R8.4.20", "2008-04-20"],
  ["2026-04-20", "民國115年4月20日", "2015-04-20"],
  ["2026-05-14", "70201942/14.05.2026", "2026-05-15"],
  ["2026-07-30", "Jul.30'26", "2030-07-26"],
])("%s is in %j, and %s is not", (day, source, wrong) => {
  expect(source).toContain(ground({ day }, source));
  expect(ground({ day: wrong }, source)).toMatch(/BLOCK|ESCALATE/);
});

test("a date is found as Intl writes it in each language of the vocabulary", async () => {
  const days = fc.integer({ min: 18_000, max: 21_000 }).map((day) => new Date(day * 86_400_000));
  const languages = fc.constantFrom(...Object.keys(LANGUAGES));
  await fc.assert(
    fc.property(days, languages, fc.constantFrom("medium", "long"), (day, locale, dateStyle) => {
      const source = new Intl.DateTimeFormat(locale, { dateStyle, timeZone: "UTC" }).format(day);
      expect(source).toContain(ground({ day: day.toISOString().slice(0, 10) }, source, locale));
    }),
  );
});
