import type { Contract } from "../contract/contract.ts";
import type { Judgement } from "../engine/verdict/conclude.ts";
import type { Finding } from "../engine/verdict/verdict.ts";
import { brief } from "../schema/schema.ts";
import type { Shape } from "../schema/shape.ts";
import { isNumeric } from "../values/compare.ts";
import { isObject } from "../values/json.ts";
import { overlaps, type Path } from "../values/path.ts";
import { fromPointer, type Step, toPointer } from "../values/pointer.ts";
import type { Sample } from "./event.ts";

const MAX_VALUES = 60;
const MAX_FINDINGS = 10;

const covers = (paths: Path[], steps: Step[]): boolean =>
  paths.some((path) => path.steps.length <= steps.length && overlaps(path, steps));

/** Keeps only what the schema itself spells out: its keys and its listed values. */
function redactValue(contract: Contract, json: unknown): unknown {
  let room = MAX_VALUES;
  const redact = (value: unknown, shape: Shape, steps: Step[]): unknown => {
    if (covers(contract.private, steps)) return "[private]";
    if (--room < 0) return "[…]";
    if (Array.isArray(value)) {
      const items = value.slice(0, 5).map((item, index) => redact(item, shape.child(index), [...steps, index]));
      return value.length > items.length ? [...items, `[${value.length - items.length} more]`] : items;
    }
    if (isObject(value)) {
      const known = Object.keys(value).filter((key) => shape.declares(key));
      const entries = known.map((key) => [key, redact(value[key], shape.child(key), [...steps, key])]);
      const others = Object.keys(value).length - known.length;
      return Object.fromEntries(others > 0 ? [...entries, ["[other keys]", others]] : entries);
    }
    if (
      value === null ||
      value === undefined ||
      shape.choices?.includes(value) ||
      covers(contract.showInSamples, steps)
    )
      return brief(value);
    return isNumeric(value) || shape.isDecimal ? "[number]" : `[${typeof value === "string" ? "text" : typeof value}]`;
  };
  return redact(json, contract.schema.shape, []);
}

/** A key that the model made up is its text too. */
function redactPointer(contract: Contract, pointer: string): string {
  let shape = contract.schema.shape;
  const steps = fromPointer(pointer).map((step) => {
    const isIndex = shape.admits("array") && /^\d{1,7}$/.test(step) && !shape.admits("object");
    const kept = isIndex || shape.declares(step) ? step : "*";
    shape = shape.child(isIndex ? Number(step) : step);
    return kept;
  });
  return toPointer(steps);
}

/** A failure as it may leave the request: no message, no source, no context and no free text. */
export function sampleOf({ job, verdict, json }: Judgement): Sample {
  const listed = (findings: Finding[], shadow: boolean): Sample["findings"] =>
    findings
      .slice(0, MAX_FINDINGS)
      .map(({ rule, code, path }) => ({ rule, code, path: redactPointer(job.contract, path), shadow }));
  return {
    id: verdict.id,
    at: job.nowMs,
    decision: verdict.decision,
    findings: [...listed(verdict.findings, false), ...listed(verdict.shadow ?? [], true)],
    output: redactValue(job.contract, json),
  };
}
