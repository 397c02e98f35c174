import { describe, expect, test } from "vitest";
import {
  fromAzure,
  fromDocling,
  fromGoogle,
  fromMistral,
  fromTesseract,
  fromTextract,
} from "../../src/adapters/index.ts";
import { fromPdf } from "../../src/adapters/pdf.ts";
import { judgeBill } from "../support/bills.ts";
import { assay, scratchFolder } from "../support/processes.ts";
import * as scans from "../support/scans.ts";

const ADAPTERS = [
  ["Textract", "scan.json", fromTextract, scans.textract],
  ["Azure", "scan.json", fromAzure, scans.azure],
  ["Google", "scan.json", fromGoogle, scans.google],
  ["Docling", "scan.json", fromDocling, scans.docling],
  ["Tesseract", "scan.tsv", fromTesseract, scans.tesseract],
  ["a PDF", "scan.PDF", fromPdf, scans.pdf()],
];

describe.each(ADAPTERS)("from %s", (_, name, adapt, scan) => {
  test("each amount is read with its label, and evidence has its page and box", async () => {
    const source = await adapt(scan);
    const { decision, evidence } = judgeBill(source, { total: "19" });
    expect(decision).toBe("PASS");
    const box = [0.7, 0.2, 0.75, 0.22].map((edge) => expect.closeTo(edge, 1.5));
    expect(evidence).toMatchObject([{ path: "/total", page: 2, box }]);
    expect(judgeBill(source, { total: "50" }).decision).toBe("BLOCK");
  });

  test("the command line takes the file", async () => {
    const content = typeof scan === "string" || scan instanceof Uint8Array ? scan : JSON.stringify(scan);
    const cwd = scratchFolder({ [name]: content });
    const input = '{"total": 19, "currency": "EUR", "date": null}';
    const { stdout } = await assay(["check", "receipt", "--source", name, "--json"], { cwd, input });
    expect(JSON.parse(stdout)).toMatchObject({ decision: "PASS", evidence: [{ page: 2 }] });
  });

  test("another maker's output is refused", async () => {
    await expect(async () => adapt({ pages: [{ lines: 3 }] })).rejects.toThrow(/cannot be/);
  });
});

test("Mistral's tables go back where their links stand, and its pages are kept", () => {
  const tables = [{ id: "tbl-0.md", content: "| Total | 19.00 |\n|---|---|\n| Cash | 50.00 |\n| Change | 31.00 |" }];
  const pages = [
    { index: 0, markdown: "# Corner Cafe\n![img-77.jpeg](img-77.jpeg)" },
    { index: 1, markdown: "[tbl-0.md](tbl-0.md)\n\nThank you", tables },
  ];
  const source = fromMistral({ model: "mistral-ocr-latest", pages });
  expect(judgeBill(source, { total: "19" })).toMatchObject({ decision: "PASS", evidence: [{ page: 2 }] });
  expect(source).not.toContain("img-77");
});

test("a page that lies on its side is turned upright", () => {
  const Blocks = scans.textract.Blocks.map(({ Geometry, ...block }) => ({
    ...block,
    Geometry: { ...Geometry, Polygon: Geometry.Polygon.map(({ X, Y }) => ({ X: 1 - Y, Y: X })) },
  }));
  expect(fromTextract({ Blocks })).toEqual(fromTextract(scans.textract));
});

test("a part of a document is refused, since the total may be in the rest", () => {
  expect(() => fromTextract({ ...scans.textract, NextToken: "more" })).toThrow(/NextToken/);
  expect(() => fromGoogle({ ...scans.google.document, shardInfo: { shardCount: "2" } })).toThrow(/shard/);
});

test("a PDF with no text asks for OCR", async () => {
  await expect(fromPdf(scans.pdf([]))).rejects.toThrow(/run OCR/);
});

test.each([
  ["scan.png", "\x89PNG", /is an image/],
  ["scan.json", JSON.stringify(scans.textract).slice(0, 200), /scan\.json/],
  ["scan.txt", "\n", /is empty/],
  ["scan.pdf", "Total 19.00", /PDF cannot be read/],
  ["scan.json", '{"spans": [{"text": "19.00", "box": [70, 20, 75, 22], "page": 1}]}', /0 to 1/],
])("the command line refuses a bad %s", async (name, content, message) => {
  const options = { cwd: scratchFolder({ [name]: content }), input: "{}" };
  expect(await assay(["check", "receipt", "--source", name], options)).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(message),
  });
});
