export { fromAzure } from "./azure.ts";
export { fromDocling } from "./docling.ts";
export { fromGoogle } from "./google.ts";
export { fromMistral } from "./mistral.ts";
export { fromTesseract } from "./tesseract.ts";
export { fromTextract } from "./textract.ts";
