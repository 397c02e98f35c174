import type { Series } from "../../../analysis/event.ts";
import { isAbsent, stringifyJson } from "../../../values/json.ts";
import { parseJson } from "../../../values/parse-json.ts";
import { fromPointer } from "../../../values/pointer.ts";
import { DAY, HOUR, MINUTE } from "../../../values/time.ts";

export const count = (number: number): string => number.toLocaleString("en-US");

/** A share that is not zero never reads as zero, nor one short of all as all. */
export function percent(share: number): string {
  if (share > 0 && share < 0.001) return "<0.1%";
  return share > 0.999 && share < 1 ? ">99.9%" : `${(100 * share).toFixed(1)}%`;
}

export const when = (time: string | number): string =>
  new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

const UNITS = [
  ["day", DAY],
  ["hour", HOUR],
  ["minute", MINUTE],
] as const;

export function ago(time: string): string {
  const ms = Date.now() - Date.parse(time);
  const unit = UNITS.find(([, length]) => ms >= length);
  return unit ? new Intl.RelativeTimeFormat("en").format(-Math.floor(ms / unit[1]), unit[0]) : "just now";
}

export const seriesName = ({ model, promptVersion }: Pick<Series, "model" | "promptVersion">): string =>
  [model || "no model", promptVersion].filter(Boolean).join(" · ");

export function textOf(value: unknown): string {
  if (isAbsent(value)) return "";
  return typeof value === "string" ? value : stringifyJson(value);
}

function wordsOfKey(key: string): string {
  if (/^\d+$/.test(key)) return String(Number(key) + 1);
  if (key === key.toUpperCase()) return key;
  return key.replace(/(?<=[a-z\d])(?=[A-Z])|[_-]+/g, " ").toLowerCase();
}

/** "/lineItems/0/unitPrice" is "Line items 1 unit price". The `value` beside a quote goes by its owner's name. */
export function labelOf(pointer: string): string {
  const steps = fromPointer(pointer);
  const named = steps.length > 1 && steps.at(-1) === "value" ? steps.slice(0, -1) : steps;
  const words = named.map(wordsOfKey).join(" ") || "output";
  return words.charAt(0).toUpperCase() + words.slice(1);
}

/** Reads a field that takes JSON, or throws an error that names it. */
export function jsonIn(label: string, text: string, example: string): unknown {
  const json = parseJson(text, () => {
    throw new Error(`${label} gives a key twice, or is nested too deeply.`);
  });
  if (json === undefined) throw new Error(`${label} must be JSON, such as ${example}.`);
  return json;
}
