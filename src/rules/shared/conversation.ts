import type { PastCall } from "../../contract/rule.ts";
import type { RuleRun } from "../../engine/checks/rule-run.ts";
import type { Passage } from "../../engine/conversation/conversation.ts";
import { SourceText } from "../../engine/request/source-text.ts";
import { DAMAGED, type Grounding, POORLY_READ } from "../../grounding/grounding.ts";
import { type OneOrMany, toList } from "../../values/collections.ts";
import { sameValue } from "../../values/compare.ts";
import { isObject, stringifyJson } from "../../values/json.ts";
import { leavesOf } from "../../values/leaves.ts";
import { type Path, parsePath } from "../../values/path.ts";
import { getAt } from "../../values/pointer.ts";
import * as option from "../options/index.ts";
import type { Option } from "../options/option.ts";

/** Who may have given a value: the user, the system prompt, any tool, or the tool of that name. */
export type Origin = "user" | "system" | "tool" | `tool:${string}`;

const ORIGIN = /^(?:user|system|tool(?::.+)?)$/;

export const FROM = {
  /** Look in these parts of the conversation, and not in the source. */
  from: option.optional({
    ...option.oneOrMany(option.plain<Origin>()),
    mistakes: (given) => [
      toList(given).length === 0 && "`from` is empty.",
      ...toList(given as OneOrMany<string>).map(
        (origin) => !ORIGIN.test(origin) && `\`from\` takes "user", "system", "tool" or "tool:NAME", not "${origin}".`,
      ),
    ],
  }),
};

export function originOf({ speaker, call }: Passage): Origin {
  return call?.tool ? `tool:${call.tool}` : speaker;
}

export function originInWords(origin: Origin): string {
  const general: Record<string, string> = { user: "the user", system: "the system prompt", tool: "a tool" };
  return general[origin] ?? origin.replace("tool:", "the tool ");
}

function isFrom({ speaker, call }: Passage, origins: Origin[]): boolean {
  if (call?.state === "stopped") return false;
  return origins.includes(speaker) || (call !== undefined && origins.includes(`tool:${call.tool}`));
}

const sources = new WeakMap<Passage, SourceText>();

type Search = (source: SourceText) => Grounding | undefined;

/** A result that repeats its own argument vouches for it only as part of a record that the tool has found. */
function isEcho(call: PastCall, search: Search, locale: string | undefined): boolean {
  const isInArguments = search(new SourceText(stringifyJson(call.arguments), locale))?.verdict === "found";
  return isInArguments && !(call.state === "succeeded" && tellsSomethingNew(call.result, call.arguments));
}

const listsIn = (value: unknown): unknown[][] =>
  Array.isArray(value) ? [value] : Object.values(isObject(value) ? value : {}).flatMap(listsIn);

/** Keeps the work linear. Any argument still counts where a field repeats it whole. */
const MAX_ARGUMENTS_SOUGHT = 50;

function tellsSomethingNew(result: unknown, given: unknown): boolean {
  if (typeof result !== "object") return false;
  const known = new Set(leavesOf(given).map(String));
  const sought = [...known].filter(Boolean).slice(0, MAX_ARGUMENTS_SOUGHT);
  const isNew = (leaf: unknown): boolean =>
    !known.has(String(leaf)) && !sought.some((each) => String(leaf).includes(each));
  const news = leavesOf(result).filter((leaf) => leaf && leaf !== true && isNew(leaf));
  // A search that found nothing still gives numbers, such as its page.
  const lists = listsIn(result);
  const isEmptySearch = lists.length > 0 && lists.every(({ length }) => length === 0);
  return isEmptySearch ? news.some((leaf) => typeof leaf === "string") : news.length > 0;
}

export interface Sighting {
  grounding: Grounding;
  passage: Passage;
  source: SourceText;
}

/** The latest passage that holds the value or, failing that, the latest that speaks against it. */
export function searchConversation(run: RuleRun, origins: Origin[], search: Search): Sighting | undefined {
  const { locale } = run;
  let objection: Sighting | undefined;
  for (const passage of run.history.passages.toReversed()) {
    if (!isFrom(passage, origins)) continue;
    const source = sources.getOrInsertComputed(passage, () => new SourceText(passage.text, locale));
    const grounding = search(source);
    if (!grounding || grounding.verdict === "absent") continue;
    // A message is typed, so no scan can have damaged it.
    if (grounding.verdict === "doubtful" && [DAMAGED, POORLY_READ].includes(grounding.reason)) continue;
    if (passage.call && isEcho(passage.call, search, locale)) continue;
    if (grounding.verdict === "found") return { grounding, passage, source };
    objection ??= { grounding, passage, source };
  }
  return objection;
}

/** Pairs an argument of an earlier call with the field that it must equal. */
export type ArgumentMatch = { argument: string; field: Path }[];

export const MATCHING: Option<"matching", ArgumentMatch, true> = option.withDefault(
  {
    isOptional: false,
    parse: (given) =>
      Object.entries(given as Record<string, string>).map(([argument, field]) => ({
        argument,
        field: parsePath(field),
      })),
    paths: (pairs) => pairs.map(({ field }) => field),
    words: (pairs) => pairs.map(({ argument, field }) => `${argument} = ${field.text}`).join(", "),
  },
  {},
);

export function listInMatching(pairs: ArgumentMatch): string | undefined {
  const listed = pairs.find(({ field }) => field.lists.length > 0);
  return listed && `\`matching\` takes single fields, and "${listed.field.text}" runs through a list.`;
}

const loosely = (value: unknown): unknown => (typeof value === "string" ? value.trim().toUpperCase() : (value ?? null));

/** Earlier calls stand as the model wrote them, so case and outer spaces are no difference. */
export function callsMatching(run: RuleRun, tools: readonly string[], pairs: ArgumentMatch): PastCall[] {
  const wanted = pairs.map(({ argument, field }) => ({ steps: argument.split("."), value: loosely(run.read(field)) }));
  const matches = (call: PastCall): boolean =>
    wanted.every(({ steps, value }) => sameValue(value, loosely(getAt(call.arguments, steps))));
  return run.history.calls.filter((call) => tools.includes(call.tool ?? "") && matches(call));
}
