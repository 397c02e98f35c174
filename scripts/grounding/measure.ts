// Counts the `bill` contract's mistakes on the reserved issuers, or on one whole set.
import { readFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { type Decision, judge, type ValidationRequest } from "assay-gate";
import contract from "../../contracts/bill.ts";
import { type Bill, isReserved, readBills } from "./bills.ts";

/** A replay line about one field. Its id is the bill's, then `#` and the question. */
interface Question {
  id: string;
  request: ValidationRequest & { meta: { model: "truth" | "printed" | "altered"; promptVersion: string } };
}

interface Answer {
  group: string;
  model: string;
  decision: Decision;
}

const NOISY_SETS = ["world-receipts", "wildreceipt-tesseract"];
const COLUMNS: { heading: string; model: string; isMistake(decision: Decision): boolean }[] = [
  { heading: "right stopped", model: "truth", isMistake: (decision) => decision !== "PASS" },
  { heading: "right blocked", model: "truth", isMistake: (decision) => decision === "BLOCK" },
  { heading: "printed passed", model: "printed", isMistake: (decision) => decision === "PASS" },
  { heading: "altered passed", model: "altered", isMistake: (decision) => decision === "PASS" },
];

const { positionals, values } = parseArgs({ allowPositionals: true, options: { set: { type: "string" } } });
const [folder, questionsFile] = positionals;
if (!folder || !questionsFile) throw new Error("Usage: npm run measure -- FOLDER_OF_BILLS QUESTIONS [--set SET]");

/** One model wrote both the text and the labels of a weak set. */
const isCounted = (bill: Bill): boolean =>
  values.set ? bill.set.startsWith(values.set) : isReserved(bill) && !bill.set.startsWith("weak");
const counted = readBills(folder).filter(isCounted);
const bills = new Map(counted.map((bill) => [bill.id.replace("/", ":"), bill]));

function answersTo({ id, request }: Question): Answer[] {
  const bill = bills.get(id.slice(0, id.indexOf("#")));
  if (!bill) return [];
  const { model, promptVersion: field } = request.meta;
  const { decision } = judge(contract, request);
  const legibility = NOISY_SETS.includes(bill.set) ? "noisy" : "readable";
  const groups = ["subtotal", "tax"].includes(field)
    ? [`${legibility}, subtotal and tax`]
    : [legibility, `set ${bill.set}`];
  return groups.map((group) => ({ group, model, decision }));
}

function rowOf(answers: Answer[]): Record<string, string> {
  const cells = COLUMNS.map(({ heading, model, isMistake }) => {
    const asked = answers.filter((answer) => answer.model === model);
    const mistakes = asked.filter(({ decision }) => isMistake(decision)).length;
    return [heading, `${mistakes} of ${asked.length}`];
  });
  return Object.fromEntries(cells);
}

const lines = readFileSync(questionsFile, "utf8").trim().split("\n");
const answers = lines.flatMap((line) => answersTo(JSON.parse(line)));
const groups = [...new Set(answers.map(({ group }) => group))].sort();
console.log(`${counted.length} bills`);
console.table(Object.fromEntries(groups.map((name) => [name, rowOf(answers.filter(({ group }) => group === name))])));
