import { getDocumentProxy } from "unpdf";
import type { PositionedText } from "../engine/request/positioned-text.ts";
import { LIMITS } from "../values/limits.ts";
import { Problem } from "../values/problem.ts";
import { type PlacedText, type Point, positioned } from "./placed-text.ts";

type Pdf = Awaited<ReturnType<typeof getDocumentProxy>>;

/** A run of text in the PDF's own units, from the start of its baseline to the end. */
interface Run {
  text: string;
  start: Point;
  end: Point;
  /** From the baseline to the top of the letters. */
  up: Point;
}

/** A smaller gap, in heights of the letters, is kerning. A PDF may break a word or a number there. */
const MAX_KERNING = 0.12;
/** How far a box reaches above and below the baseline, in heights of the letters. */
const ASCENT = 0.8;
const DESCENT = -0.2;

function touches({ end }: Run, { start, up }: Run): boolean {
  const gap = Math.hypot(start[0] - end[0], start[1] - end[1]);
  return gap < MAX_KERNING * Math.hypot(...up);
}

async function runsOf(page: Awaited<ReturnType<Pdf["getPage"]>>): Promise<Run[]> {
  const runs: Run[] = [];
  for (const item of (await page.getTextContent()).items) {
    if (!("str" in item) || item.str.trim() === "") continue;
    const [alongX, alongY, upX, upY, x, y] = item.transform as [number, number, number, number, number, number];
    const scale = item.width / (Math.hypot(alongX, alongY) || 1);
    const run: Run = { text: item.str, start: [x, y], end: [x + alongX * scale, y + alongY * scale], up: [upX, upY] };
    const last = runs.at(-1);
    if (last && touches(last, run) && item.dir !== "rtl") {
      last.text += run.text;
      last.end = run.end;
    } else {
      runs.push(run);
    }
  }
  return runs;
}

async function textsOf(pdf: Pdf, number: number): Promise<PlacedText[]> {
  const page = await pdf.getPage(number);
  const viewport = page.getViewport({ scale: 1 });
  return (await runsOf(page)).map(({ text, start, end, up }) => {
    const corner = ([x, y]: Point, rise: number): Point => {
      const [across = 0, down = 0] = viewport.convertToViewportPoint(x + rise * up[0], y + rise * up[1]);
      return [across / viewport.width, down / viewport.height];
    };
    return {
      text,
      page: number,
      corners: [corner(start, ASCENT), corner(end, ASCENT), corner(end, DESCENT), corner(start, DESCENT)],
    };
  });
}

/**
 * Reads the text that a PDF itself holds. A scan holds none, and needs OCR.
 *
 * @example
 * const source = await fromPdf(await readFile("invoice.pdf"));
 */
export async function fromPdf(bytes: Uint8Array | ArrayBuffer): Promise<PositionedText> {
  // PDF.js takes the bytes over, so it gets a copy.
  const pdf = await getDocumentProxy(new Uint8Array(bytes).slice(), { verbosity: 0 }).catch((error: Error) => {
    throw new Problem("INVALID_REQUEST", `The PDF cannot be read. ${error.message}`);
  });
  try {
    if (pdf.numPages > LIMITS.pdfPages)
      throw new Problem("TOO_LARGE", `The PDF is past the limit of ${LIMITS.pdfPages} pages.`);
    const pages: PlacedText[][] = [];
    for (let number = 1; number <= pdf.numPages; number++) pages.push(await textsOf(pdf, number));
    if (pages.every(({ length }) => length === 0)) {
      throw new Problem("INVALID_REQUEST", "The PDF holds no text of its own. If it is a scan, run OCR on it first.");
    }
    return positioned("PDF.js", pages.flat());
  } finally {
    await pdf.loadingTask.destroy();
  }
}
