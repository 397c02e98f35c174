import * as z from "zod";
import type { Catalog } from "../../contract/catalog.ts";
import type { Contract } from "../../contract/contract.ts";
import type { CheckedRequest } from "../../engine/request/request.ts";
import { SourceText } from "../../engine/request/source-text.ts";
import { printedIn } from "../../grounding/printed.ts";
import { toList } from "../../values/collections.ts";
import { getKey, isObject } from "../../values/json.ts";
import { parseJsonOrThrow } from "../../values/parse-json.ts";
import { contractFor } from "./recheck.ts";
import type { StoredReview } from "./stored-review.ts";

export const formSchema = z.object({
  schema: z.record(z.string(), z.unknown()),
  quotes: z
    .record(z.string(), z.string())
    .describe("For the path of a field, that of the quote which it must stand in"),
  printed: z.array(
    z.object({
      kind: z.enum(["number", "date", "word"]),
      start: z.int(),
      end: z.int(),
      values: z.array(z.string()),
      line: z.int(),
    }),
  ),
  lines: z.array(z.string()).describe("The source's lines, as a quote would have them"),
});

export type ReviewForm = z.infer<typeof formSchema>;

function quotesOf({ rules }: Contract): ReviewForm["quotes"] {
  const pairs = rules.flatMap(({ options: { within, fields, field, columns } }) => {
    if (typeof within !== "string") return [];
    const paths = [...toList(fields ?? field), ...Object.keys(isObject(columns) ? columns : {})];
    return paths.map((path) => [String(path), within]);
  });
  return Object.fromEntries(pairs);
}

export function formOf(catalog: Catalog, review: StoredReview): ReviewForm {
  const contract = contractFor(catalog, review);
  const { source, context } = parseJsonOrThrow(review.request) as CheckedRequest;
  const locale = getKey(context, "locale");
  const text = source ? new SourceText(source, typeof locale === "string" ? locale : undefined) : undefined;
  return {
    schema: contract?.schema.json ?? {},
    quotes: contract ? quotesOf(contract) : {},
    ...(text ? printedIn(text) : { printed: [], lines: [] }),
  };
}
