import { identityOf, sameValue } from "../../values/compare.ts";
import { getKey, isAbsent } from "../../values/json.ts";
import { type Candidate, idOf } from "./candidate.ts";
import { zod } from "./code.ts";
import { inferSchema } from "./infer-schema.ts";
import { distinctCount, NEARLY_ALWAYS, shareOf } from "./shares.ts";
import { type Column, isAddressable, type Table } from "./tables.ts";
import type { Logged } from "./trial.ts";

const factsUnder = (key: string, logs: Logged[]): unknown[] => logs.map(({ request }) => getKey(request.context, key));

function echoes({ values }: Column, facts: unknown[]): boolean {
  const rows = [...values.keys()].filter((row) => !isAbsent(values[row]) && !isAbsent(facts[row]));
  const isSame = shareOf(rows, (row) => sameValue(values[row], facts[row])) >= NEARLY_ALWAYS;
  return isSame && distinctCount(rows.map((row) => identityOf(facts[row]))) >= 3;
}

/** The fields that repeat a fact from the caller's context. The table has a row for each of the logs. */
export function echoesIn(table: Table, logs: Logged[]): Candidate[] {
  const keys = new Set(logs.flatMap(({ request }) => Object.keys(request.context ?? {})));
  return [...keys].filter(isAddressable).flatMap((key) => {
    const facts = factsUnder(key, logs);
    return table.columns
      .filter((column) => key !== "locale" && echoes(column, facts))
      .map(({ path }) => ({
        kind: "compare",
        id: idOf(path, "matches context"),
        args: [path, "=", `context.${key}`],
        options: { optional: facts.some(isAbsent) || undefined },
        standing: "law",
        subject: path,
        contextKey: key,
      }));
  });
}

/** A schema for the facts that the candidates read, if they read any. Callers may send others too. */
export function contextSchemaFor(candidates: Candidate[], logs: Logged[]): unknown {
  const keys = candidates.flatMap(({ contextKey }) => contextKey ?? []);
  const fields = keys.map((key) => [key, inferSchema(factsUnder(key, logs), key)]);
  return keys.length > 0 ? zod.call("looseObject", Object.fromEntries(fields)) : undefined;
}
