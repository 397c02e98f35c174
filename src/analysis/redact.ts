import type { Contract } from "../contract/contract.ts";
import type { Judgement } from "../engine/verdict/conclude.ts";
import type { Finding } from "../engine/verdict/verdict.ts";
import { brief } from "../schema/schema.ts";
import type { Shape } from "../schema/shape.ts";
import { distinctBy } from "../values/collections.ts";
import { isNumeric } from "../values/compare.ts";
import { isObject } from "../values/json.ts";
import { overlaps, type Path } from "../values/path.ts";
import { fromPointer, type Step, toPointer } from "../values/pointer.ts";
import type { Sample } from "./event.ts";

const MAX_VALUES = 60;
const MAX_ITEMS = 5;
const MAX_FINDINGS = 10;

const covers = (paths: Path[], steps: Step[]): boolean =>
  paths.some((path) => path.steps.length <= steps.length && overlaps(path, steps));

/** The items of this list that have a finding and would otherwise be cut off. */
function laterIndexesIn(failing: string[], list: Step[]): number[] {
  const prefix = `${toPointer(list)}/`;
  const indexes = failing
    .filter((pointer) => pointer.startsWith(prefix))
    .map((pointer) => Number.parseInt(pointer.slice(prefix.length), 10));
  return [...new Set(indexes)].filter((index) => index >= MAX_ITEMS);
}

/** Keeps only what the schema itself spells out: its keys and its listed values. */
function redactValue(contract: Contract, json: unknown, failing: string[]): unknown {
  let room = MAX_VALUES;
  const isFailing = (steps: Step[]): boolean =>
    failing.some((pointer) => `${pointer}/`.startsWith(`${toPointer(steps)}/`));
  const redact = (value: unknown, shape: Shape, steps: Step[]): unknown => {
    if (covers(contract.private, steps)) return "[private]";
    room--;
    const isBesideFailure = steps.length > 1 && isFailing(steps.slice(0, -1)) && typeof steps.at(-1) === "string";
    if (room < 0 && !isFailing(steps) && !isBesideFailure) return "[…]";
    if (Array.isArray(value)) {
      const items = value.slice(0, MAX_ITEMS).map((item, index) => redact(item, shape.child(index), [...steps, index]));
      if (value.length === items.length) return items;
      const later = laterIndexesIn(failing, steps).filter((index) => index < value.length);
      const shown = later.map((index) => ({
        [`[item ${index}]`]: redact(value[index], shape.child(index), [...steps, index]),
      }));
      return [...items, `[${value.length - items.length} more]`, ...shown];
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
export function sampleOf({ job, verdict, json, subject }: Judgement): Sample {
  // Each rule is named, and then a few more of their findings.
  const shortlist = (findings: Finding[]): Finding[] => [
    ...new Set([...distinctBy(findings, ({ rule }) => rule), ...findings.slice(0, MAX_FINDINGS)]),
  ];
  const enforced = shortlist(verdict.findings);
  const shown = [...enforced, ...shortlist(verdict.shadow ?? [])];
  return {
    id: verdict.id,
    at: job.nowMs,
    subject,
    decision: verdict.decision,
    findings: shown.map(({ rule, code, path }, index) => ({
      rule,
      code,
      path: redactPointer(job.contract, path),
      shadow: index >= enforced.length,
    })),
    output: redactValue(
      job.contract,
      json,
      shown.map(({ path }) => path),
    ),
  };
}
