import { judge } from "assay-gate";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import figures from "../../contracts/financial-figures.ts";

const check = (source, year, value, scale = "thousands", metric = "revenue") =>
  judge(figures, { output: { metric, figures: [{ year, value, scale }] }, source, context: { locale: "en-US" } });

const ROWS = [
  ["", "2026", "2025"],
  ["Product revenue", "8,100", "7,000"],
  ["Service revenue", "1,150", "1,200"],
  ["Total revenue", "9,250", "8,200"],
  ["Cost of revenue", "(4,000)", "(3,900)"],
];
const lines = (rows, format) => `(In thousands, except per share data)\n${rows.map(format).join("\r\n")}\n`;
const markdown = (rows) => lines(rows, (row, index) => `| ${row.join(" | ")} |${index === 0 ? "\n|---|---|---|" : ""}`);
const aligned = ([label, ...cells]) => label.padEnd(24) + cells.map((cell) => cell.padStart(12)).join("");

describe.each([
  ["Markdown", markdown(ROWS)],
  ["CSV", lines(ROWS, (row) => row.map((cell) => `"${cell}"`).join(","))],
  ["a table under a name with a budget's word", markdown([["", "Health plans", "Health plans"], ...ROWS])],
  [
    "a table with a quarter under its fiscal year",
    markdown([
      ["", "Fiscal year", "Fiscal year", "Fiscal year"],
      ...ROWS.map(([label, ...years], index) => [label, index ? "2,300" : "Q4 2026", ...years]),
    ]),
  ],
  ["tab-separated text", lines(ROWS, (row) => row.join("\t"))],
  ["text aligned by spaces", lines(ROWS, aligned)],
  ["text with single spaces", lines(ROWS, (row) => row.join(" ").trim())],
  [
    "text with dot leaders",
    lines(ROWS, ([label, a, b]) => (label ? `${label} ....... $  ${a}   $  ${b}` : `${a}  ${b}`)),
  ],
  [
    "aligned text with a column of notes",
    lines(ROWS, ([label, ...figures], index) => aligned([label, ["Note", "", "", "4"][index] ?? "", ...figures])),
  ],
  [
    "HTML",
    `<table><caption>$ in thousands</caption><tr><th rowspan=2><th colspan="4">Year ended<tr><th colspan=2>2026<th colspan=2>2025${ROWS.slice(
      1,
    )
      .map(
        ([label, a, b]) =>
          `<TR><td><b>${label}</b></td><td>$</td><td>&nbsp;${a}</td><td></td><td>${b}<sup>1</sup></td></TR>`,
      )
      .join("")}</table>`,
  ],
  ["a table on its side", markdown(ROWS[0].map((_, column) => ROWS.map((row) => row[column])))],
  ["a table whose header lost its corner", markdown([["2026", "2025", ""], ...ROWS.slice(1)])],
  [
    "a table with a nameless total",
    markdown([ROWS[0], ["Revenues:", "", ""], ROWS[1], ROWS[2], ["", "9,250", "8,200"], ROWS[4]]),
  ],
  [
    "a table with quarters beside its years",
    markdown([
      ["", "Three months ended", "Twelve months ended", "Twelve months ended"],
      ...ROWS.map(([label, ...years], index) => [label, index ? "2,300" : "2026", ...years]),
    ]),
  ],
  [
    "a table with a budget beside its years",
    markdown([
      ["", "Budget", "Actual", "Actual"],
      ...ROWS.map(([label, ...years], index) => [label, index ? "2,300" : "2026", ...years]),
    ]),
  ],
  [
    "a table with numbered rows",
    markdown(ROWS.map(([label, ...years], index) => [label && `${index}. ${label}`, ...years])),
  ],
  ["a table under dated headers", markdown([["", "May 31,", "May 31,"], ["", "FY26", "FY25"], ...ROWS.slice(1)])],
])("%s", (_, source) => {
  test("passes the right figures, with their place", () => {
    const [{ start, end }] = check(source, 2026, "9250").evidence;
    expect(source.slice(start, end)).toBe("9,250");
    expect(check(source, 2025, "8.2", "millions").decision).toBe("PASS");
    expect(check(source, 2025, "-3900", "thousands", "cost of revenue").decision).toBe("PASS");
  });

  test.each([
    ["row", 2026, "8100"],
    ["column", 2026, "8200"],
    ["year", 2024, "9250"],
    ["scale", 2026, "9250", "millions"],
    ["scale", 2026, "9250", "none"],
  ])("blocks the wrong %s", (_, ...figure) => {
    expect(check(source, ...figure).decision).toBe("BLOCK");
  });
});

test("what the table leaves open is escalated", () => {
  expect(check(markdown(ROWS).split("\n").slice(1).join("\n"), 2026, "9250").decision).toBe("ESCALATE");
  expect(check(markdown([["", "Q3 2026", "YTD 2026"], ROWS[3]]), 2026, "9250").decision).toBe("ESCALATE");
  expect(check(markdown(ROWS), 2026, "9250", "thousands", "dividends").decision).toBe("ESCALATE");
});

test("a row with a gap is read by its place, and escalates where spaces do not show that", () => {
  const rows = [ROWS[0], ["Royalties", "", "310"], ...ROWS.slice(1)];
  const decisions = (source) =>
    [2026, 2025].map((year) => check(source, year, "310", "thousands", "royalties").decision);
  expect(decisions(lines(rows, aligned))).toEqual(["BLOCK", "PASS"]);
  for (const gap of [" ", "  "])
    expect(decisions(lines(rows, (row) => row.filter(Boolean).join(gap)))).toEqual(["ESCALATE", "ESCALATE"]);
});

test.each(["SEK m", "EURm", "MSEK", "$ m"])("%s states millions", (corner) => {
  expect(check(`| ${corner} | 2026 |\n| Revenue | 925 |`, 2026, "925", "millions").decision).toBe("PASS");
});

test.each([
  "Item, 2026, 2025\nRevenue, 925, 820\nCosts, 400, 390",
  "Annual report 2026\nPage 1\nItem,FY 2026,FY 2025\nRevenue,925,820\nPage 2",
])("%j is read as CSV", (source) => {
  expect([2026, 2025].map((year) => check(source, year, "925", "none").decision)).toEqual(["PASS", "BLOCK"]);
});

test("a note's number is not a figure, nor the start of a figure a note", () => {
  const rows = [
    ["", "Note", "2026", "2025"],
    ["Other income", "5", "120", ""],
    ...ROWS.slice(1).map(([label, ...years]) => [label, "", ...years]),
  ];
  const decisions = (source) =>
    [
      [2026, "120"],
      [2026, "5"],
      [2025, "120"],
    ].map((figure) => check(source, ...figure, "thousands", "other income").decision);
  expect(decisions(lines(rows, aligned))).toEqual(["PASS", "BLOCK", "BLOCK"]);
  expect(decisions(lines(rows, (row) => row.filter(Boolean).join(" ")))).not.toContain("PASS");
  expect(check("EUR 2026 2025\nRevenue 1 200 950\nCosts 700 600", 2026, "200", "none").decision).toBe("ESCALATE");
});

test.each(["&#x2212;", "&#45;", "&#8722;", "&minus;", "&#150;"])("%s is a minus sign", (minus) => {
  const source = `<table><tr><td><td>2026<tr><td>Revenue<td>${minus}1,200</table>`;
  expect(["-1200", "1200"].map((value) => check(source, 2026, value, "none").decision)).toEqual(["PASS", "BLOCK"]);
});

test("the scale of shares is not that of amounts", () => {
  expect(
    check(markdown(ROWS).replace(/\(.*\)/, "(shares in thousands, dollars in millions)"), 2026, "9250", "millions")
      .decision,
  ).toBe("PASS");
});

test.each([
  ["in Tausend", "Umsatz", "2026", "Prognose 2026", "Ergebnis je Aktie"],
  ["en milliers", "Chiffre d'affaires", "2026", "Prévision 2026", "Résultat par action"],
  ["en miles", "Ingresos", "Ejercicio 2026", "Cuarto trimestre 2026", "Beneficio por acción"],
  ["单位：千元", "营业收入", "2026年全年", "2026年第四季度", "基本每股收益"],
])(
  "a table %s has its planned, quarterly and per-share figures told apart",
  (scale, revenue, year, other, perShare) => {
    const source = `(${scale})\n| | ${other} | ${year} |\n| ${revenue} | 700 | 925 |\n| ${perShare} | 2 | 3 |`;
    expect([check(source, 2026, "925"), check(source, 2026, "700")]).toMatchObject([
      { decision: "PASS" },
      { decision: "BLOCK" },
    ]);
    expect(check(source, 2026, "3", "none", perShare).decision).toBe("PASS");
  },
);

test("no markup makes the reader throw, or find a figure that is not there", async () => {
  const pieces = fc.constantFrom(
    "<table>",
    "</table>",
    "<tr>",
    "<td>",
    "<td rowspan=9 colspan=9>",
    "|",
    ",",
    ";",
    "\t",
    '"',
    "\n",
    "revenue",
    "total",
    "2026",
    "1,5",
    "(",
    "-",
    " ",
    "   ",
  );
  const markup = fc.array(pieces, { maxLength: 40, size: "max" }).map((parts) => parts.join(""));
  // Each holds the digits of 777, in the wanted row and column, and is another figure.
  const nearMiss = fc.constantFrom("1777", "7770", "777.5", "0.777");
  const table = fc.constantFrom(
    (figure) => `\n| | 2026 |\n| revenue | ${figure} |\n`,
    (figure) => `<table><tr><td><td>2026<tr><td>revenue<td>${figure}</table>`,
    () => "",
  );
  await fc.assert(
    fc.property(markup, table, nearMiss, markup, (before, tableOf, figure, after) => {
      const { findings } = check(before + tableOf(figure) + after, 2026, "777", "none");
      expect(findings).toHaveLength(1);
      expect(findings[0].code).not.toBe("RULE_ERROR");
    }),
  );
});

describe("a year of 52 weeks", () => {
  const decisions = (source, year) => ["900", "800"].map((value) => check(source, year, value, "none").decision);

  test.each([
    "| | January 1, 2022 | January 2, 2021 |",
    "| | December 31, 2021 | Jan. 2, 2021 |",
    "| | January 1, | January 2, |\n| | 2022 | 2021 |",
    "| | 1 January 2022 | 2 January 2021 |",
    "| | Fiscal 2021 | Fiscal 2020 |",
  ])("under %j is the year in which nearly all of it lies", (header) => {
    const source = `${header}\n| Revenue | 900 | 800 |`;
    expect([decisions(source, 2021), decisions(source, 2020)]).toEqual([
      ["PASS", "BLOCK"],
      ["BLOCK", "PASS"],
    ]);
  });

  test("is not one that ends late in January", () => {
    expect(decisions("| | January 29, 2022 | January 30, 2021 |\n| Revenue | 900 | 800 |", 2022)).toEqual([
      "PASS",
      "BLOCK",
    ]);
  });
});

test("tables of several kinds in one source are each read", () => {
  const source =
    "<table><tr><td><td>2026<tr><td>Revenue<td>900</table>\n\n| | 2026 |\n| Royalties | 70 |\n\n          2026   2025\nLicences    15     12\nGrants       9      8";
  const figures = [
    ["900", "revenue"],
    ["70", "royalties"],
    ["15", "licences"],
  ];
  expect(figures.map(([value, metric]) => check(source, 2026, value, "none", metric).decision)).toEqual([
    "PASS",
    "PASS",
    "PASS",
  ]);
});

test("a row with a cell too many is read by its order", () => {
  const source = "| Item | 2026 | 2025 |\n|---|---|---|\n| Sales | 900 | 800 |\n| Net income | group | 120 | 95 |";
  expect(["95", "120"].map((value) => check(source, 2025, value, "none", "net_income").decision)).toEqual([
    "PASS",
    "BLOCK",
  ]);
});
