import * as z from "zod";
import { readAnswer } from "../../engine/answer/read-answer.ts";
import { defineContract } from "../../rules/define-contract.ts";
import type { SchemaNode } from "../../schema/shape.ts";
import { compareText } from "../../values/compare.ts";
import { sha256 } from "../../values/hash.ts";
import { canonicalJson } from "../../values/json.ts";
import { Problem } from "../../values/problem.ts";
import { annotateSchema } from "./annotate-schema.ts";
import { arithmeticIn } from "./arithmetic.ts";
import { type Candidate, withDistinctIds } from "./candidate.ts";
import { dateRulesIn } from "./dates.ts";
import { contextSchemaFor, echoesIn } from "./echoes.ts";
import { evidenceIn } from "./evidence.ts";
import { guessesIn } from "./guesses.ts";
import { inferSchema } from "./infer-schema.ts";
import { conditionsIn, uniquenessIn } from "./patterns.ts";
import { countOf } from "./shares.ts";
import { type Table, tableOf, withInner } from "./tables.ts";
import { contractOf, type Frame, type Logged, passRate, type Score, scoreOf, type Tried, tryOn } from "./trial.ts";

export interface Wishes {
  name: string;
  tool?: string;
  schema?: SchemaNode;
  /** Called as each step begins, and for each output that it judges. */
  onProgress?(step: string): void;
}

export interface Suggested extends Score {
  isShadow: boolean;
}

export interface Suggestion {
  frame: Frame;
  rules: Suggested[];
  /** Every logged output, with what the enforced rules find in it. */
  outputs: Tried[];
  /** The fields of which only the schema is enforced. */
  unchecked: string[];
}

const HELD_OUT_EVERY = 4;
const MIN_HELD_OUT_PASSES = 4;
const MIN_HELD_OUT_RATE = 0.7;
const MIN_RATE = 0.75;
/** More outputs than this are not all wrong. */
const MAX_LAW_FAILURES = 0.18;
const MAX_LONE_FAILURES = 0.05;
const MIN_PASSES_OF_HABIT = 36;

/** Outputs for one document stay together, or the held-out part would only repeat the searched one. */
function split<Item extends Logged>(logs: Item[]): { searched: Item[]; heldOut: Item[] } {
  const byDocument = Map.groupBy(logs, ({ request }) =>
    sha256(canonicalJson(request.source ?? request.output ?? request.response ?? null)),
  );
  const documents = [...byDocument].sort(([a], [b]) => compareText(a, b)).map(([, group]) => group);
  return {
    searched: documents.filter((_, index) => index % HELD_OUT_EVERY !== 0).flat(),
    heldOut: documents.filter((_, index) => index % HELD_OUT_EVERY === 0).flat(),
  };
}

function frameFor(logs: Logged[], { name, tool, schema }: Wishes): Frame {
  const open = defineContract({ name, version: 1, tool, schema: z.unknown(), allowProse: true });
  const answers = logs.map(({ request }) => readAnswer(open, request));
  const outputs = answers.flatMap((answer) => (answer.issue ? [] : [answer.json]));
  if (outputs.length === 0) throw new Problem("INVALID_REQUEST", "None of the logged outputs is JSON.");
  return { name, version: 1, tool, schema: schema ? annotateSchema(schema, outputs) : inferSchema(outputs) };
}

function search(table: Table, searched: Tried[], frame: Frame, onOutput: () => void): Candidate[] {
  const tables = withInner(table);
  const evidence = evidenceIn(table, searched, frame, onOutput);
  const grounded = new Set(evidence.map(({ subject }) => subject));
  return [
    ...evidence,
    ...echoesIn(table, searched),
    ...arithmeticIn(table),
    ...tables.flatMap(dateRulesIn),
    ...tables.flatMap(conditionsIn),
    ...tables.slice(1).flatMap(uniquenessIn),
    ...tables.flatMap((each) => guessesIn(each, grounded)),
  ];
}

function decideEnforcement(scores: Score[], outputs: number): Suggested[] {
  const laws = scores.filter((each) => each.candidate.standing === "law" && passRate(each) >= 1 - MAX_LAW_FAILURES);
  const blamed = new Set(laws.flatMap(({ failed }) => failed));
  return scores.map((score) => {
    const { candidate, passed, failed } = score;
    // Two more of each, so that a short log cannot vouch for a habit.
    const loneShare = (countOf(failed, (output) => !blamed.has(output)) + 2) / (outputs + 4);
    const isProven = passed >= MIN_PASSES_OF_HABIT && loneShare <= MAX_LONE_FAILURES;
    const isEnforced = laws.includes(score) || (candidate.standing === "habit" && isProven);
    return { ...score, isShadow: !isEnforced };
  });
}

/** A rule with a condition leaves its fields unchecked elsewhere. */
function uncheckedIn(root: Table, rules: Suggested[]): string[] {
  const general = rules.filter(
    ({ isShadow, candidate }) => !isShadow && !candidate.where?.some(({ choices }) => choices),
  );
  const named = general.flatMap(({ candidate: { args, options = {} } }) => [args, Object.values(options)].flat(2));
  return withInner(root).flatMap(({ columns }) =>
    columns.map(({ path }) => path).filter((path) => !named.includes(path)),
  );
}

/** Finds a contract in unlabelled logs, of which about one in ten may be wrong. */
export function suggest(logs: Logged[], wishes: Wishes): Suggestion {
  const progress = (step: string) => () => wishes.onProgress?.(step);
  const bare = frameFor(logs, wishes);
  const contract = contractOf(bare, []);
  const fitting = tryOn(logs, contract, progress("Reading the outputs")).filter(({ facts }) => facts);
  const tableFor = (some: Tried[]): Table =>
    tableOf(
      some.map(({ facts }) => facts?.value),
      contract.schema.shape,
    );

  const { searched, heldOut } = split(fitting);
  const found = withDistinctIds(search(tableFor(searched), searched, bare, progress("Searching")));
  const frameOf = (candidates: Candidate[]): Frame => ({ ...bare, context: contextSchemaFor(candidates, logs) });

  const confirming = tryOn(heldOut, contractOf(frameOf(found), found), progress("Confirming"));
  const all = tableFor(fitting);
  const confirmed = found
    .map((candidate) => scoreOf(candidate, confirming))
    .filter((score) => score.passed >= MIN_HELD_OUT_PASSES && passRate(score) >= MIN_HELD_OUT_RATE)
    .map(({ candidate }) => ({ ...(candidate.complete?.(all, fitting) ?? candidate), id: candidate.id }));

  const frame = frameOf(confirmed);
  const tried = tryOn(logs, contractOf(frame, confirmed), progress("Checking every output"));
  const scores = confirmed.map((candidate) => scoreOf(candidate, tried));
  const rules = decideEnforcement(
    scores.filter((score) => passRate(score) >= MIN_RATE),
    fitting.length,
  );
  const unenforced = new Set(confirmed.map(({ id }) => id));
  for (const { candidate, isShadow } of rules) if (!isShadow) unenforced.delete(candidate.id);
  const outputs = tried.map((each) => ({
    ...each,
    findings: each.findings.filter(({ rule }) => !unenforced.has(rule)),
  }));
  return { frame, rules, outputs, unchecked: uncheckedIn(all, rules) };
}
