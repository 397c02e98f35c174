import { readFileSync } from "node:fs";
import { ROOT } from "../../scripts/lib/local-worker.ts";
import { parseJsonOrThrow } from "../../src/values/parse-json.ts";

export { DEMO_REFERENCES } from "../../scripts/lib/serve.ts";

export const casesOf = (contract) =>
  readFileSync(`${ROOT}/contracts/cases/${contract}.jsonl`, "utf8").trim().split("\n").map(parseJsonOrThrow);

/** A fresh copy of one example's request. */
export const example = (contract, id?) => casesOf(contract).find((line) => line.id === (id ?? line.id)).request;
