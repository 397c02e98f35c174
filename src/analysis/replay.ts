import * as z from "zod";
import type { Served } from "../contract/toolset.ts";
import type { Controls } from "../engine/checks/controls.ts";
import type { RuleTimer } from "../engine/checks/run-rules.ts";
import type { Ruling } from "../engine/judge.ts";
import { judgeOffline, judgeWith, offlineJob, type RecordsByKind, recordsFrom } from "../engine/judge.ts";
import { parseBody } from "../engine/request/parse-body.ts";
import { type CheckedRequest, checkRequest, parseWith } from "../engine/request/request.ts";
import type { Task } from "../engine/turn/split-turn.ts";
import type { Judgement } from "../engine/verdict/conclude.ts";
import { DECISIONS, type Verdict } from "../engine/verdict/verdict.ts";
import { canonicalJson, getKey, stringifyJson } from "../values/json.ts";
import { Problem } from "../values/problem.ts";

const lineSchema = z.compile(
  z.object({
    id: z.union([z.string(), z.number()]).nullish(),
    contract: z.string().nullish(),
    request: z.unknown().optional(),
    label: z
      .string()
      .toLowerCase()
      .pipe(z.enum(["right", "wrong"]))
      .nullish(),
    expect: z
      .strictObject({
        decisions: z.array(z.enum(DECISIONS)),
        code: z.string().optional(),
        value: z.record(z.string(), z.unknown()).optional(),
      })
      .nullish(),
    // Other keys are the user's own, but this slip would make a test that cannot fail.
    expected: z.never("The key is `expect`.").optional(),
    references: z.record(z.string(), z.array(z.unknown())).nullish(),
    now: z.string().nullish(),
    parameters: z.record(z.string(), z.unknown()).nullish(),
  }),
);

export type ReplayLine = Omit<z.infer<typeof lineSchema>, "request"> & { request: CheckedRequest };

/** Throws a `Problem` that names the fault. */
export function parseLine(text: string): ReplayLine {
  const { body, flaws } = parseBody(text, "request");
  const line = parseWith(lineSchema, body);
  if (line.request === undefined && getKey(body, "decision") !== undefined)
    throw new Problem(
      "INVALID_REQUEST",
      "This entry of the record has no `request`: its contract did not keep it, or it was erased.",
    );
  return { ...line, request: checkRequest(line.request, flaws.get(undefined)) };
}

export interface ReplaySettings {
  /** A line's own records come first. */
  references?: RecordsByKind;
  now?: string;
  tenant?: string;
  /** These come before a line's own. */
  parameters?: Record<string, unknown>;
  controls?: Controls;
  timer?: RuleTimer;
}

/** Judges one output with a line's records and time. */
export function judgeTask({ contract, request }: Task, line: ReplayLine, settings: ReplaySettings): Judgement {
  // A recorded line may name a parameter that the contract no longer has.
  const recorded = Object.entries(line.parameters ?? {}).filter(([name]) => Object.hasOwn(contract.parameters, name));
  const parameters =
    recorded.length > 0 ? { ...Object.fromEntries(recorded), ...settings.parameters } : settings.parameters;
  const job = offlineJob(contract, request, { ...settings, parameters, now: line.now ?? settings.now });
  job.timer = settings.timer;
  return judgeWith(job, recordsFrom(job.tenant, line.references ?? undefined, settings.references));
}

export function judgeLine(served: Served, line: ReplayLine, settings: ReplaySettings): Ruling {
  return judgeOffline(served, line.request, (task) => judgeTask(task, line, settings));
}

export const modelOf = ({ judgements }: Ruling): string | undefined => judgements[0]?.model;

/** How a verdict differs from what its line expects, if it does. */
export function unmetExpectation(
  { expect }: Pick<ReplayLine, "expect">,
  { decision, findings, value, calls }: Verdict,
): string | undefined {
  if (!expect) return undefined;
  const found = findings.map(({ rule, code }) => `${rule} ${code}`).join(", ") || "no findings";
  if (!expect.decisions.includes(decision)) {
    return `expected ${expect.decisions.join(" or ")}, got ${decision} (${found})`;
  }
  if (expect.code && !findings.some(({ code }) => code === expect.code)) return `expected ${expect.code}, got ${found}`;
  for (const [key, wanted] of Object.entries(expect.value ?? {})) {
    const actual = getKey(calls?.length === 1 ? calls[0]?.value : value, key);
    if (canonicalJson(wanted) !== canonicalJson(actual)) {
      return `expected ${key} ${stringifyJson(wanted)}, got ${stringifyJson(actual ?? null)}`;
    }
  }
  return undefined;
}
