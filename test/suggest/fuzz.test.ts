import * as fc from "fast-check";
import { expect, test } from "vitest";
import { contractText } from "../../src/analysis/suggest/contract-text.ts";
import { suggest } from "../../src/analysis/suggest/suggest.ts";
import { csvEntries } from "../../src/cli/logs/csv-entries.ts";
import { requestIn } from "../../src/cli/logs/log-entry.ts";
import { checkRequest } from "../../src/engine/request/request.ts";

/** Anything but a message for the user is a crash. */
function explains(work) {
  try {
    work();
  } catch (error) {
    expect(["Misuse", "Problem"], error.stack).toContain(error.name);
  }
}

const key = fc.constantFrom(
  "total",
  "id",
  "date",
  "currency",
  "context",
  "refs",
  "$",
  "a.b",
  "0",
  "",
  "__proto__",
  "合計",
);
const leaf = fc.constantFrom(
  0,
  1,
  2.5,
  -3,
  1e21,
  "1.50",
  "2027-01-02",
  "2027-01-02T09:00:00Z",
  "EUR",
  "x",
  "",
  true,
  null,
);
const { value } = fc.letrec((tie) => ({
  value: fc.oneof({ maxDepth: 2 }, leaf, fc.array(tie("value"), { maxLength: 3 }), fc.dictionary(key, tie("value"))),
}));

test("any logs give a contract that loads, or a clear refusal", () => {
  const line = fc.record({
    output: fc.oneof(fc.dictionary(key, value), fc.array(value)),
    context: fc.dictionary(key, leaf),
  });
  const property = fc.property(fc.array(line, { minLength: 1, maxLength: 5 }), (lines) => {
    const logs = Array.from({ length: 30 }, (_, line) => ({
      line,
      request: { ...lines[line % lines.length], source: `x EUR 1.50 on 2027-01-02, page ${line}` },
    }));
    explains(() => expect(contractText(suggest(logs, { name: "fuzzed" }))).toContain("defineContract"));
  });
  fc.assert(property);
});

test("any line of a log is read, or clearly refused", () => {
  const names = fc.constantFrom(
    "input",
    "output",
    "request",
    "response",
    "messages",
    "body",
    "context",
    "spans",
    "choices",
  );
  const { part } = fc.letrec((tie) => ({
    part: fc.oneof({ maxDepth: 3 }, leaf, fc.array(tie("part"), { maxLength: 2 }), fc.dictionary(names, tie("part"))),
  }));
  fc.assert(fc.property(part, (entry) => explains(() => checkRequest(requestIn(entry)))));
});

test("any CSV is read, or clearly refused", () => {
  const piece = fc.constantFrom(
    ",",
    ";",
    "\n",
    "\r\n",
    '"',
    "output",
    "a",
    "a.b",
    "input",
    "context",
    "1.234",
    "1/2/27",
    "{",
    "[1]",
  );
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 40 }), (pieces) => explains(() => csvEntries(pieces.join(""), "f"))),
  );
});
