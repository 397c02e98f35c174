// Writes grounding's weights. The same data gives the same weights.
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { MODELS } from "../../src/grounding/score/ranking.ts";
import { isReserved, readBills } from "./bills.ts";
import { inventedLessons, realLessons } from "./examples.ts";
import { fitWeights } from "./softmax.ts";

const INVENTED_BILLS = 10_000;
/** The sets whose licence is stated. */
const LICENSED = /^(?:world-receipts|weak-portugal|parsee-invoices|invoice2data|zugferd)/;
const WEIGHTS_FILE = "src/grounding/score/weights.ts";

const { positionals, values } = parseArgs({ allowPositionals: true, options: { without: { type: "string" } } });
const [folder] = positionals;
if (!folder) throw new Error("Usage: npm run fit -- FOLDER_OF_BILLS [--without SET]");

const isLeftOut = (set: string): boolean => values.without !== undefined && set.startsWith(values.without);
const bills = readBills(folder).filter((bill) => LICENSED.test(bill.set) && !isReserved(bill) && !isLeftOut(bill.set));
const invented = Array.from({ length: INVENTED_BILLS }, (_, index) => inventedLessons(index + 1));
const lessons = [...invented.flat(), ...bills.flatMap(realLessons)];
const weights = Object.fromEntries(
  MODELS.map((model) => [model, fitWeights(lessons.filter((lesson) => lesson.model === model))]),
);

writeFileSync(
  WEIGHTS_FILE,
  `// Written by scripts/grounding/fit.ts. For each model, what each signal adds to a value's score.
export const WEIGHTS: Readonly<Record<string, Record<string, number>>> = ${JSON.stringify(weights, null, 2)};\n`,
);
spawnSync("biome", ["format", "--write", WEIGHTS_FILE], { shell: process.platform === "win32" });
const count = Object.values(weights).flatMap(Object.keys).length;
console.log(`${count} weights from ${INVENTED_BILLS} invented bills and ${bills.length} real ones.`);
