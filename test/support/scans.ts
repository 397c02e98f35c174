// One receipt of two pages, as each scanner would give it. Its amounts come after all its labels, so only boxes pair them.
const [WIDTH, HEIGHT] = [500, 800];

const WORDS = [
  ["Cafe", 1, 0.1, 0.1],
  ["Total", 2, 0.1, 0.2],
  ["Cash", 2, 0.1, 0.25],
  ["Change", 2, 0.1, 0.3],
  ["31.00", 2, 0.7, 0.3],
  ["50.00", 2, 0.7, 0.25],
  ["19.00", 2, 0.7, 0.2],
].map(([text, page, left, top]) => ({ text, page, left, top, right: left + 0.05, bottom: top + 0.02 }));

const byPage = (make, words = WORDS) =>
  [1, 2].map((number) =>
    make(
      number,
      words.filter(({ page }) => page === number),
    ),
  );
const cornersOf = ({ left, top, right, bottom }) => [
  [left, top],
  [right, top],
  [right, bottom],
  [left, bottom],
];

export const spans = WORDS.map(({ text, page, left, top, right, bottom }) => ({
  text,
  page,
  box: [left, top, right, bottom],
}));

export const textract = {
  Blocks: WORDS.map((word) => ({
    BlockType: "LINE",
    Text: word.text,
    Page: word.page,
    Confidence: 99.1,
    Geometry: {
      BoundingBox: { Left: word.left, Top: word.top, Width: 0.05, Height: 0.02 },
      Polygon: cornersOf(word).map(([X, Y]) => ({ X, Y })),
    },
  })),
};

export const azure = {
  status: "succeeded",
  analyzeResult: {
    modelId: "prebuilt-read",
    pages: byPage((pageNumber, words) => ({
      pageNumber,
      width: WIDTH,
      height: HEIGHT,
      words: words.map((word) => ({
        content: word.text,
        polygon: cornersOf(word).flatMap(([x, y]) => [x * WIDTH, y * HEIGHT]),
        confidence: 0.99,
      })),
    })),
  },
};

const allText = WORDS.map(({ text }) => `${text}\n`).join("");

function googleLine(word) {
  const start = allText.indexOf(word.text);
  const segment = { ...(start > 0 && { startIndex: String(start) }), endIndex: String(start + word.text.length + 1) };
  const normalizedVertices = cornersOf(word).map(([x, y]) => ({ x, y }));
  return { layout: { textAnchor: { textSegments: [segment] }, boundingPoly: { normalizedVertices } } };
}

export const google = {
  document: { text: allText, pages: byPage((pageNumber, words) => ({ pageNumber, lines: words.map(googleLine) })) },
};

export const docling = {
  schema_name: "DoclingDocument",
  pages: Object.fromEntries(byPage((number) => [number, { size: { width: WIDTH, height: HEIGHT } }])),
  texts: WORDS.map(({ text, page, left, top, right, bottom }) => {
    const across = { l: left * WIDTH, r: right * WIDTH };
    const bbox = { ...across, t: (1 - top) * HEIGHT, b: (1 - bottom) * HEIGHT, coord_origin: "BOTTOMLEFT" };
    return { text, prov: [{ page_no: page, bbox, charspan: [0, text.length] }] };
  }),
};

const tesseractRows = byPage((page, words) => [
  [1, page, 0, 0, 0, 0, 0, 0, WIDTH, HEIGHT, -1, ""],
  ...words.map(({ text, left, top }) => [5, page, 1, 1, 1, 1, left * WIDTH, top * HEIGHT, 25, 16, 96.5, text]),
]);
export const tesseract = tesseractRows
  .flat()
  .map((cells) => `${cells.join("\t")}\r\n`)
  .join("");

/** With no cross-reference table, which readers rebuild. */
export function pdf(words = WORDS) {
  const pages = byPage((page, own) => {
    const shown = own.map(
      ({ text, left, top }) => `BT /F 10 Tf ${left * WIDTH} ${(0.985 - top) * HEIGHT} Td (${text}) Tj ET`,
    );
    const content = shown.join("\n");
    return `${page}0 0 obj <</Type/Page/Parent 2 0 R/Contents ${page}1 0 R>> endobj
${page}1 0 obj <</Length ${content.length}>> stream\n${content}\nendstream endobj`;
  }, words);
  return Buffer.from(`%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Count 2/Kids[10 0 R 20 0 R]/MediaBox[0 0 ${WIDTH} ${HEIGHT}]
/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>> endobj
${pages.join("\n")}
trailer <</Root 1 0 R>>`);
}
