import * as z from "zod";
import { parseOutput } from "./placed-text.ts";

const page = z.object({
  index: z.int().min(0).max(100_000),
  markdown: z.string(),
  header: z.string().nullish(),
  footer: z.string().nullish(),
  tables: z.array(z.object({ id: z.string(), content: z.string() })).nullish(),
});
const response = z.object({ pages: z.array(page).min(1) });

/** With `table_format`, the Markdown has only a link where each table stood. */
function textOf({ markdown, header, footer, tables }: z.infer<typeof page>): string {
  let body = markdown.replace(/!\[[^\]]*\]\([^)]*\)/g, "");
  for (const { id, content } of tables ?? []) {
    const link = `[${id}](${id})`;
    body = body.includes(link) ? body.replace(link, () => content) : `${body}\n\n${content}`;
  }
  return [header, body, footer].filter(Boolean).join("\n\n");
}

/**
 * Takes a response of Mistral OCR, and gives its Markdown with a form feed between pages. Evidence then has a page.
 *
 * @example
 * const source = fromMistral(await mistral.ocr.process({ model: "mistral-ocr-latest", document }));
 */
export function fromMistral(output: unknown): string {
  const { pages } = parseOutput("Mistral OCR", response, output);
  // A page that was left out stays empty, so that the others keep their numbers.
  const texts: string[] = [];
  for (const each of pages) texts[each.index] = `${textOf(each)}\n`;
  return texts.join("\f");
}
