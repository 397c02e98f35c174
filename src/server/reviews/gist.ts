import * as z from "zod";
import { presentValue } from "../../engine/verdict/present.ts";
import { isAbsent } from "../../values/json.ts";
import { placedLeaves } from "../../values/leaves.ts";
import { selectFields } from "../../values/path.ts";
import { toPointer } from "../../values/pointer.ts";
import type { Judged } from "../validate/judge-requests.ts";
import { escalatingIn } from "./shown.ts";

export const gistSchema = z
  .object({
    tool: z.string().optional(),
    fields: z.array(z.object({ name: z.string(), text: z.string() })).describe("The contract's `summary`"),
    doubt: z.object({ path: z.string(), message: z.string() }).optional().describe("The first finding that escalates"),
  })
  .describe("What the review is about. It is left out once it is erased");

export type Gist = z.infer<typeof gistSchema>;

const DEFAULT_FIELDS = 3;
const MAX_TEXT_LENGTH = 120;

function summaryFields({ job: { contract }, facts }: Judged): { name: string; leaf: unknown }[] {
  const value = presentValue(facts?.value, contract.private);
  const context = presentValue(facts?.context, []);
  if (contract.summary.length === 0) {
    const filled = placedLeaves(value).filter(({ leaf }) => !isAbsent(leaf));
    return filled.slice(0, DEFAULT_FIELDS).map(({ steps, leaf }) => ({ name: toPointer(steps), leaf }));
  }
  return contract.summary.flatMap((path) => {
    const [first] = selectFields(path, path.root === "context" ? context : value);
    const [{ leaf } = { leaf: undefined }] = placedLeaves(first?.value);
    return isAbsent(leaf) ? [] : { name: toPointer(path.steps.filter((step) => typeof step === "string")), leaf };
  });
}

/** What a row of the inbox shows. */
export function gistOf(judged: Judged): Gist {
  const [finding] = escalatingIn(judged.verdict);
  const shorten = (leaf: unknown): string => String(leaf).slice(0, MAX_TEXT_LENGTH).toWellFormed();
  return {
    tool: judged.verdict.tool,
    fields: summaryFields(judged).map(({ name, leaf }) => ({ name, text: shorten(leaf) })),
    doubt: finding && { path: finding.path, message: finding.message },
  };
}

/** SQLite knows the letter case of ASCII only, so a search compares text that was folded here. */
export const searchable = (text: string): string => text.normalize("NFKC").toLowerCase();

export function wordsOf({ tool = "", fields, doubt }: Gist): string {
  return searchable([tool, ...fields.map(({ text }) => text), doubt?.message ?? ""].join("\n"));
}
