import { textOfSource } from "../../engine/request/text-of-source.ts";
import { RECEIPT_TOTAL } from "../../grounding/vocabulary/roles.ts";
import { isAbsent } from "../../values/json.ts";
import { type Candidate, idOf, type Standing } from "./candidate.ts";
import { named } from "./code.ts";
import { isIdWord, wordsOf } from "./meaning.ts";
import { bestOf, countOf, sampleOf, shareOf } from "./shares.ts";
import { type Column, columnsOf, type Table, withInner } from "./tables.ts";
import { contractOf, type Frame, type Logged, passRate, type Score, scoreOf, tryOn } from "./trial.ts";

const SEARCHED_OUTPUTS = 1_000;
const MIN_PASS_RATE = 0.75;
/** A role must account for this share of the values that stand in the source at all. */
const MIN_IN_ROLE = 0.8;

const WORDS_OF_BILLS = /^(?:total|subtotal|amount|vat|due|issued?|invoice|payable|tax|date)$/;
const AMOUNT_ROLES = ["TOTAL", "RECEIPT_TOTAL", "AMOUNT_PAYABLE", "SUBTOTAL", "TAX"] as const;
const ROLES_ON_RECEIPTS = ["RECEIPT_TOTAL", "TOTAL", "AMOUNT_PAYABLE", "SUBTOTAL", "TAX"] as const;

/** Only a till prints the change that it gave. */
function areReceipts(logs: Logged[]): boolean {
  const sample = sampleOf(logs, 100).map(({ request }) => wordsOf(textOfSource(request.source ?? "")));
  return shareOf(sample, (words) => RECEIPT_TOTAL.change?.some((word) => words.includes(word))) >= 1 / 3;
}

/** The ways in which one field may stand in the source: in some role, or else anywhere. */
interface Readings {
  inRole: Candidate[];
  anywhere: Candidate[];
}

function readingsOf({ path, type, shape }: Column, table: Table, isReceipt: boolean): Readings {
  const reading = (kind: string, options = {}, standing: Standing = "law"): Candidate => ({
    kind,
    id: idOf(path, "role" in options ? "in role" : "in source"),
    args: [path],
    options,
    standing,
    subject: path,
    needsSource: true,
  });
  // Roles are those of a whole document, not of its lines.
  const onlyAtTop = (readings: Candidate[]): Candidate[] => (table.path === "" ? readings : []);
  const words = wordsOf(path.split(".").at(-1) ?? "");
  const ownRole = { labels: [words.join(" ")] };
  /** The first of equals is taken. A name such as "gross" or "check in" says more than a shipped role does. */
  const withOwnRole = (own: Candidate, shipped: Candidate[]): Candidate[] =>
    onlyAtTop(words.some((word) => WORDS_OF_BILLS.test(word)) ? [...shipped, own] : [own, ...shipped]);
  const currency = columnsOf(table, "currency")[0]?.path;
  const dates = columnsOf(table, "date").filter((each) => each.path !== path);
  switch (type) {
    case "number": {
      const roles = isReceipt ? ROLES_ON_RECEIPTS : AMOUNT_ROLES;
      const inRole = roles.map((role) => reading("numberInSource", { role: named(role), currency }));
      const isMoney = shape.keyword("format") === "money";
      const anywhere = [undefined, true].map((eitherSign) =>
        reading("numberInSource", { currency: isMoney ? currency : undefined, eitherSign }, isMoney ? "law" : "habit"),
      );
      return {
        inRole: isMoney ? withOwnRole(reading("numberInSource", { role: ownRole, currency }), inRole) : [],
        anywhere,
      };
    }
    case "date": {
      const due = [undefined, ...dates].map((from) => ({ role: named("DUE_DATE"), termsFrom: from?.path }));
      const inRole = [{ role: named(isReceipt ? "RECEIPT_DATE" : "ISSUE_DATE") }, ...due].map((options) =>
        reading("dateInSource", options),
      );
      const own = reading("dateInSource", { role: ownRole });
      return { inRole: withOwnRole(own, inRole), anywhere: [reading("dateInSource")] };
    }
    case "id": {
      const isOwnNumber = words.every((word) => isIdWord(word) || /^(?:invoice|receipt|bill|doc|document)$/.test(word));
      const inRole = isOwnNumber ? [reading("cited", { role: named("DOCUMENT_NUMBER") })] : [];
      return { inRole: onlyAtTop(inRole), anywhere: [reading("cited")] };
    }
    case "currency": {
      const amounts = columnsOf(table, "number").filter((each) => each.shape.keyword("format") === "money");
      const of = (amounts.findLast((each) => wordsOf(each.path).includes("total")) ?? amounts.at(-1))?.path;
      const anywhere = [undefined, true].map((mayBeUnstated) => reading("currencyInSource", { of, mayBeUnstated }));
      return { inRole: [], anywhere };
    }
    case "text": {
      const isQuote = /quote|evidence|excerpt|citation/i.test(path);
      return { inRole: [], anywhere: [reading(isQuote ? "quoted" : "textInSource", {}, "habit")] };
    }
    case "flag":
      return { inRole: [], anywhere: [] };
  }
}

function countWith(severity: string, { candidate, failed }: Score): number {
  return countOf(failed, ({ findings }) =>
    findings.some((each) => each.rule === candidate.id && each.severity === severity),
  );
}

/** Most documents print one date, so its role must not leave more in doubt than it refutes. */
function paysItsWay(role: Score, plain: Score): boolean {
  const added = (severity: string): number => countWith(severity, role) - countWith(severity, plain);
  return added("escalate") <= added("block");
}

/** A doubt speaks against a role more than a refutation does, which may well be the output's fault. */
const aptness = (score: Score): number => score.passed - countWith("escalate", score);

function suits(column: Column, role: Score, plain: Score): boolean {
  const isLikely = passRate(role) >= Math.max(MIN_PASS_RATE, MIN_IN_ROLE * passRate(plain));
  return isLikely && (column.type !== "date" || paysItsWay(role, plain));
}

/** Tries all the readings in one pass, so that each source is read once. */
function scoresOf(readings: Candidate[], logs: Logged[], frame: Frame, onOutput?: () => void): Map<Candidate, Score> {
  const numbered = readings.map((reading, index) => ({ ...reading, id: `reading-${index}` }));
  const tried = tryOn(sampleOf(logs, SEARCHED_OUTPUTS), contractOf(frame, numbered), onOutput);
  return new Map(readings.map((reading, index) => [reading, scoreOf(numbered[index] as Candidate, tried)]));
}

/** Of roles that did equally well, the one that does best on these logs. */
function aptestOn(logs: Logged[], roles: Candidate[], frame: Frame): Candidate {
  const scores = scoresOf(roles, logs, frame);
  return bestOf(roles, (role) => aptness(scores.get(role) as Score)) as Candidate;
}

/** Which fields stand in the source, and in which role. */
export function evidenceIn(root: Table, logs: Logged[], frame: Frame, onOutput: () => void): Candidate[] {
  const sourced = logs.filter(({ request }) => !isAbsent(request.source));
  if (2 * sourced.length < logs.length) return [];
  const isReceipt = areReceipts(sourced);
  const fields = withInner(root).flatMap((table) =>
    table.columns.map((column) => ({ column, ...readingsOf(column, table, isReceipt) })),
  );
  const readings = fields.flatMap(({ inRole, anywhere }) => [...inRole, ...anywhere]);
  const scores = scoresOf(readings, sourced, frame, onOutput);
  const scoreFor = (reading: Candidate): Score => scores.get(reading) as Score;

  return fields.flatMap(({ column, inRole, anywhere }): Candidate[] => {
    // The earlier readings are the stricter, so a later one must do clearly better.
    const plain = bestOf(anywhere, (each) => passRate(scoreFor(each)) - anywhere.indexOf(each) / 500);
    const role = bestOf(inRole, (each) => aptness(scoreFor(each)));
    if (!plain) return [];
    if (!role || !suits(column, scoreFor(role), scoreFor(plain)))
      return passRate(scoreFor(plain)) >= MIN_PASS_RATE ? [plain] : [];
    const tied = inRole.filter((each) => aptness(scoreFor(each)) === aptness(scoreFor(role)));
    return [{ ...role, complete: tied.length > 1 ? (_, all) => aptestOn(all, tied, frame) : undefined }];
  });
}
