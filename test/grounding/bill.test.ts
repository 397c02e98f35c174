import { describe, expect, test } from "vitest";
import { LANGUAGES } from "../../src/grounding/vocabulary/words.ts";
import { decisionsFor, judgeBill, stopping } from "../support/bills.ts";

const INVOICE = `Northfield Fixings Ltd                 Invoice no.    NF-501
Bill to:                               Customer no.   207733
Harbour Works plc                      Invoice date   16 Nov 2026
                                       Due date       16 Dec 2026
Hex bolts       600    0.35    210.00
Brackets         40   12.50    500.00
                    Subtotal   710.00
                    VAT 20%    142.00
                    Total      852.00
                    Deposit   -200.00
                    Amount due £652.00`;
const RIGHT = {
  vendor: "Northfield Fixings Ltd.",
  number: "NF-501",
  date: "2026-11-16",
  dueDate: "2026-12-16",
  currency: "GBP",
  subtotal: "710",
  tax: "142",
  total: "852",
  amountDue: "652",
};

describe("an invoice", () => {
  test("passes with evidence for each of its nine fields", () => {
    const { decision, findings, evidence } = judgeBill(INVOICE, RIGHT);
    expect([decision, findings]).toEqual(["PASS", []]);
    expect(evidence.map(({ start, end }) => INVOICE.slice(start, end))).toEqual([
      "Northfield Fixings Ltd",
      "NF-501",
      "16 Nov 2026",
      "16 Dec 2026",
      "£",
      "710.00",
      "142.00",
      "852.00",
      "652.00",
    ]);
  });

  const swaps = [
    ["subtotal", "tax", "total", "amountDue"],
    ["date", "dueDate"],
  ].flatMap((fields) =>
    fields.flatMap((field) => fields.filter((other) => other !== field).map((other) => [field, other])),
  );
  test.each(swaps)("stops its %s given as its %s", (field, other) => {
    const verdict = judgeBill(INVOICE, { ...RIGHT, [other]: RIGHT[field] });
    expect(stopping(verdict).map(({ path }) => path)).toEqual([`/${other}`]);
  });

  test.each([
    ["number", "207733"],
    ["vendor", "Harbour Works plc"],
  ])("escalates the customer's %s", (field, value) => {
    expect(decisionsFor(INVOICE, field, [value])).toEqual(["ESCALATE"]);
  });

  test("only warns of each null that it could fill", () => {
    const { decision, findings } = judgeBill(INVOICE, { number: "NF-501", total: "852" });
    expect(decision).toBe("PASS");
    expect(findings.map(({ path, code }) => `${code} ${path}`)).toEqual(
      ["/date", "/dueDate", "/subtotal", "/tax", "/amountDue"].map((path) => `OMITTED ${path}`),
    );
  });

  test("says which signals decided, and quotes the rival", () => {
    const [finding] = stopping(judgeBill("Total 19.00 / Cash 50.00 / Change 31.00", { total: "50" }));
    expect(finding.message).toMatch(/by (its label|the document's arithmetic)/);
    expect(finding.expected).toBe("Total 19.00");
  });
});

describe("a credit", () => {
  test.each([
    "Total credit £102.00",
    "Amount due 102,00-",
    "Amount due $102.00 CR",
    "Balance due (102.00)",
    "CREDIT NOTE CN-9 / Total $102.00",
    "Acme GmbH / Gutschrift Nr. 17 / Gesamtbetrag 102,00 €",
    "CREDlT N0TE / Total $102.00",
  ])("%j is no debt", (source) => {
    for (const field of ["total", "amountDue"]) {
      const [positive, negative] = decisionsFor(source, field, ["102", "-102"]);
      expect([positive === "PASS", negative]).toEqual([false, "PASS"]);
    }
  });

  test.each([
    ["Total credit £102.00", "Total credit £102.00"],
    ["Summe 102,00-", "Summe 102,00-"],
  ])("in %j is named by the finding", (source, expected) => {
    const [finding] = stopping(judgeBill(source, { total: "102" }));
    expect(finding).toMatchObject({ expected, message: expect.stringContaining("sign") });
  });

  test.each([
    "Invoice 17 / Credit note applied -10.00 / Total 102.00",
    "Invoice 17 / Credit notes are issued within thirty days of a return. / Total 102.00",
    "Total ¥102-",
  ])("%j is still a debt", (source) => {
    expect(decisionsFor(source, "total", ["102"])).toEqual(["PASS"]);
  });
});

describe("a number", () => {
  test.each([
    ["Invoice NF-501 dated 16 November 2026 (copy)", "NF-501", ["NF-501.", "NF-501 (copy)", "NF-501 dated", "501"]],
    ["Invoice No: 501/2026", "501/2026", ["501", "2026"]],
    ["Rechnung Nr. RE 2026-17", "RE 2026-17", ["2026-17"]],
    ["Invoice number 5340DF53 0001", "5340DF53 0001", ["5340DF53", "0001"]],
    ["Invoice #   950112-1     Order #   950112     Account   207733", "950112-1", ["950112", "207733"]],
    ["INVOICE / # 4471 / Tel 555 0100 / Our ref 88120", "4471", ["88120"]],
    ["Счёт на оплату № 318 от 12 марта 2026 г. / ИНН 7701234567", "318", ["7701234567"]],
    ["請求書番号: 2026-0412 / 登録番号 T1234567890123", "2026-0412", ["T1234567890123"]],
  ])("of %j is %s, whole", (source, right, wrong) => {
    expect(decisionsFor(source, "number", [right])).toEqual(["PASS"]);
    expect(decisionsFor(source, "number", wrong)).not.toContain("PASS");
  });

  test("with spaces beside its slash is still one", () => {
    const decide = (number) =>
      judgeBill({ spans: [{ text: "Invoice No: 501 / 2026", box: [0, 0, 1, 1], page: 1 }] }, { number });
    expect(["501/2026", "501 / 2026", "501"].map((id) => decide(id).decision)).toEqual(["PASS", "PASS", "ESCALATE"]);
  });
});

describe("a due date", () => {
  test("is not the deadline of a discount", () => {
    const source = "Zahlbar bis 17.12.2026 mit 2 % Skonto, bis 02.01.2027 ohne Abzug";
    expect(decisionsFor(source, "dueDate", ["2027-01-02", "2026-12-17"])).toEqual(["PASS", "BLOCK"]);
  });

  test.each(["Terms: Net 30", "Payment is due within 30 days", "2% Skonto innerhalb 10 Tagen, zahlbar in 30 Tagen"])(
    "may follow from %j",
    (terms) => {
      const decide = (dueDate, date = "2026-11-16") =>
        judgeBill(`Date: 2026-11-16 / ${terms}`, { date, dueDate }).decision;
      expect([decide("2026-12-16"), decide("2026-11-26"), decide("2026-12-16", null)]).toEqual([
        "PASS",
        "ESCALATE",
        "ESCALATE",
      ]);
    },
  );

  test("that is printed outranks the terms", () => {
    const source = "Date: 2026-11-16 / Terms: Net 30 / Due date: 2026-12-31";
    expect(judgeBill(source, { date: "2026-11-16", dueDate: "2026-12-16" }).decision).toBe("BLOCK");
  });
});

describe("languages", () => {
  test("number more than twenty", () => {
    expect(Object.keys(LANGUAGES)).toEqual(expect.arrayContaining(["ja", "ko", "ru", "ar", "pt"]));
    expect(Object.keys(LANGUAGES).length).toBeGreaterThan(20);
  });

  test.each([
    ["令和8年4月20日 / 小  計 ¥1,200 / 消費税 ¥120 / 合  計 ¥1,320 / お預り ¥2,000", "JPY", "1200", "120", "1320"],
    ["2026년 4월 20일 / 공급가액 12,000 / 부   가   세 1,200 / 합계 13,200원", "KRW", "12000", "1200", "13200"],
    [
      "20 апреля 2026 г. / Итого без НДС 1 200,00 / НДС 20% 240,00 / Всего с НДС 1 440,00 руб.",
      "RUB",
      "1200",
      "240",
      "1440",
    ],
    ["٢٠ أبريل ٢٠٢٦ / المجموع الفرعي ١٢٠٫٠٠ / الضريبة ١٨٫٠٠ / الإجمالي ١٣٨٫٠٠ ر.س", "SAR", "120", "18", "138"],
    ["20 de abril de 2026 / Subtotal 120,00 / IVA 23% 27,60 / Total a pagar 147,60 €", "EUR", "120", "27.6", "147.6"],
    ["20 เมษายน 2569 / มูลค่าสินค้า 100.00 / ภาษี 7.00 / รวมทั้งสิ้น 107.00 บาท", "THB", "100", "7", "107"],
  ])("%s", (source, currency, subtotal, tax, total) => {
    const fields = { date: "2026-04-20", currency, subtotal, tax, total };
    expect(stopping(judgeBill(source, fields))).toEqual([]);
    expect(stopping(judgeBill(source, { ...fields, subtotal: total, total: subtotal }))).toHaveLength(2);
  });

  test.each([
    ["Ogia 6,50 / Gazta 17,30 / Guztira 23,80 / Eskudirua 50,00 / Itzulia 26,20", "23.8", ["50", "26.2", "17.3"]],
    ["Mkate 6.50 / Jibini 33.50 / Jumla ndogo 40.00 / Kodi 18% 7.20 / Jumla 47.20", "47.2", ["40", "7.2"]],
  ])("with no word known, the sums settle %j", (source, right, wrong) => {
    expect(decisionsFor(source, "total", [right])).toEqual(["PASS"]);
    expect(decisionsFor(source, "total", wrong)).not.toContain("PASS");
  });
});

describe("taxes", () => {
  test("at two rates are their sum, printed or not", () => {
    const source = "Subtotal 300.00 / VAT 7% 7.00 / VAT 19% 38.00 / Total 345.00";
    expect(decisionsFor(source, "tax", ["45", "38", "7"]).map((each) => each === "PASS")).toEqual([true, false, false]);
  });

  test("in a table are read by its headings", () => {
    const source =
      "SUMME 21,74 / Steuer % Netto Steuer Brutto / A 19% 7,99 1,52 9,51 / B 7% 11,43 0,80 12,23 / Gesamt 19,42 2,32 21,74";
    expect(stopping(judgeBill(source, { subtotal: "19.42", tax: "2.32", total: "21.74" }))).toEqual([]);
  });
});

test("a total passes with or without its tip", () => {
  const source = "Subtotal 40.00 / Tax 4.00 / Total 44.00 / Tip 6.00 / Total 50.00";
  expect(decisionsFor(source, "total", ["44", "50", "40"])).toEqual(["PASS", "PASS", "BLOCK"]);
});

describe("a damaged amount", () => {
  test.each([
    ["Total 1O5.00", ["5", "1"]],
    ["Total 4A.00", ["4", "0", "40", "44"]],
    ["Total l2.50", ["2.5"]],
    ["Total 27 .60", ["27", "0.6"]],
    ["Total $1,342.5 7", ["1342.5", "7"]],
    ["Tea 3.20 / Total 12.5S", ["12.5"]],
  ])("%j leaves no fragment that passes", (source, fragments) => {
    expect(decisionsFor(source, "total", fragments)).not.toContain("PASS");
  });

  test("is settled by a sum that closes with one of its readings", () => {
    const source = "Subtotal 40.00 / Tax 4.00 / Total 4A.00";
    expect(decisionsFor(source, "total", ["44", "45", "40"])).toEqual(["PASS", "ESCALATE", "ESCALATE"]);
  });

  test("is doubted, and a value that a poor scan lacks is not blocked", () => {
    const poor = "~~ Sh0p ee ‘ / Te@ ; 3.2 ] / ¬otal ■■ / ae Cas]h";
    expect([poor, "Tea 3.20 / Total 3.20"].map((source) => judgeBill(source, { total: "9.1" }).decision)).toEqual([
      "ESCALATE",
      "BLOCK",
    ]);
  });
});

test("a subtotal that only a tip follows is the total before that tip", () => {
  const source = "Food 20.00 / Tax 1.40 / Sub-total 21.40 / Gratuity 8.10 / Total 29.50";
  expect(decisionsFor(source, "total", ["29.50", "21.40", "20"])).toEqual(["PASS", "PASS", "BLOCK"]);
});

test("a total may be rounded to a whole number, and printed with no cents", () => {
  const source = "Net total 640.00 / Service 10% 64.00 / GST 5% 35.20 / Grand total 739";
  expect(decisionsFor(source, "total", ["739", "640"])).toEqual(["PASS", expect.not.stringMatching("PASS")]);
});

describe("a value that holds only on a condition", () => {
  test.each([
    "Zahlbar bis 14.12.2026 mit 2 % Skonto oder bis 06.01.2027 ohne Abzug.",
    "Zahlbar bis 14.12.2026 mit 2 % Skonto (1.307,57 €) oder bis 06.01.2027 ohne Abzug.",
    "Pay by 14 Dec 2026 for a 2% discount, or by 6 Jan 2027 in full.",
  ])("the early day in %j is not the due date", (source) => {
    const [early, full] = decisionsFor(source, "dueDate", ["2026-12-14", "2027-01-06"]);
    expect(early).not.toBe("PASS");
    expect(full).not.toBe("BLOCK");
  });

  test.each(["Amount due after 15 Jan 2027", "Amount due after due date"])("%j is not the amount due", (label) => {
    const source = `Current charges $108.00 / Total amount due $108.00 / ${label} $113.40`;
    expect(decisionsFor(source, "amountDue", ["108", "113.40"])).toEqual(["PASS", "BLOCK"]);
  });
});

test("terms to the end of the month lead past the plain count of days", () => {
  const source = "Invoice date: 14 Dec 2026 / Terms: 30 days end of month";
  const decide = (dueDate) => judgeBill(source, { date: "2026-12-14", dueDate }).decision;
  expect(["2027-01-31", "2027-01-30", "2027-01-13"].map(decide)).toEqual(["PASS", "PASS", "ESCALATE"]);
});

describe("a credit note that names its invoice", () => {
  const source = `CREDIT NOTE / Date: 14/12/2026 / Original Invoice Date: 20/11/2026 / Total Net £258.00 / VAT 20% £51.60
Total Credit £309.60 / Original invoice total was £1,872.00.`;
  const right = { date: "2026-12-14", subtotal: -258, tax: -51.6, total: -309.6 };

  test("passes with its own values", () => {
    expect(stopping(judgeBill(source, right))).toEqual([]);
  });

  test.each([{ date: "2026-11-20" }, { total: -1872 }, { subtotal: 258 }, { tax: 51.6 }])("stops %j", (change) => {
    expect(judgeBill(source, { ...right, ...change }).decision).not.toBe("PASS");
  });
});

test.each([
  "CREDIT NOTE / Credit No. CN-2218 / Orig. Invoice SI-48871",
  "Gutschrift / Belegnummer CN-2218 / Zu Rechnung SI-48871 vom 28.01.2026",
])("the number of %j is not that of the invoice it corrects", (source) => {
  expect(decisionsFor(source, "number", ["CN-2218", "SI-48871"])).toEqual(["PASS", "ESCALATE"]);
});

test("the tax at one rate is not all the tax, though it is called a total", () => {
  const source = "Total HT 300,00 / Total TVA 5,5% 5,50 / Total TVA 20% 40,00 / Total TTC 345,50";
  expect(decisionsFor(source, "tax", ["45.50", "40"])).toEqual(["PASS", expect.not.stringMatching("PASS")]);
});

test("a number is found beside an amount far down a long bill", () => {
  const source = `${"Goods remain ours until paid. / ".repeat(100)}Invoice B-1, order PO-4410. Amount due 640.00`;
  expect(decisionsFor(source, "number", ["B-1", "PO-4410"])).toEqual(["PASS", "ESCALATE"]);
});

test.each([
  ["Room 150.00 / Room tax 15.00 / Room 150.00 / Room tax 15.00 / Total 330.00", "30", "15"],
  ["Room 150.00 / Room tax 15.00 / Room 160.00 / Room tax 16.00 / Total 341.00", "31", "16"],
  ["Subtotal 2,400.00 / VAT reverse charge / Total 2,400.00", "0", "2400"],
])("the tax of %j is %s", (source, right, wrong) => {
  expect(decisionsFor(source, "tax", [right, wrong])).toEqual(["PASS", expect.not.stringMatching("PASS")]);
});

test("the time at which a browser printed a bill is not its date", () => {
  const source = "1/2/27, 6:47 PM / Facture n° F2026-118 / Date : 05/11/2026 / Échéance : 31/12/2026";
  expect(decisionsFor(source, "date", ["2026-11-05", "2027-02-01"])).toEqual([
    "PASS",
    expect.not.stringMatching("PASS"),
  ]);
});

test.each([
  ["Current  30 days  60 days  Total due / 1,250.00  0.00  0.00  1,250.00", "2026-12-30", "BLOCK"],
  ["Due upon receipt", "2026-11-30", "PASS"],
])("under %j, the due date %s gives %s", (terms, dueDate, decision) => {
  expect(judgeBill(`Date: 30 Nov 2026 / ${terms}`, { date: "2026-11-30", dueDate }).decision).toBe(decision);
});

test.each([
  ["To: Fenwick Foods", "Fenwick Foods", "ESCALATE"],
  ["Guest: Anna Reid", "Anna Reid", "ESCALATE"],
  ["株式会社青葉商事 御中", "株式会社青葉商事", "ESCALATE"],
  ["Welcome to Fenwick Foods", "Fenwick Foods", "PASS"],
  ["Pay to: Fenwick Foods", "Fenwick Foods", "PASS"],
])("in %j, the vendor %j gives %s", (source, vendor, decision) => {
  expect(judgeBill(source, { vendor }).decision).toBe(decision);
});

test("a source with more amounts than a role can weigh is refused", () => {
  expect(() => judgeBill("1.00 ".repeat(70_001), { total: "1" })).toThrow("limit of 70000 values");
});
