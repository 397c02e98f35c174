import { expect, test } from "vitest";
import { decisionsFor } from "../support/bills.ts";

test.each(["Balance £36.00 in credit", "Your account is £36.00 in credit"])("%j is no debt", (source) => {
  expect(decisionsFor(source, "amountDue", ["-36", "36"])).toEqual(["PASS", "BLOCK"]);
});

test("nothing is due once the total is paid", () => {
  const source = "Subtotal $100.00 / Tax $8.00 / Total $108.00 / Amount paid $108.00";
  expect(decisionsFor(source, "amountDue", ["0", "108"])).toEqual(["PASS", "ESCALATE"]);
});

test("what a part payment leaves is put to a person, if the bill does not print it", () => {
  const source = "Total $108.00 / Amount paid $50.00";
  expect(decisionsFor(source, "amountDue", ["58", "108", "57"])).toEqual(["ESCALATE", "ESCALATE", "BLOCK"]);
});

test("a contract's value is not what its invoice asks for", () => {
  const source = "Contract total $40,000.00 / Previously billed $15,000.00 / Amount due this invoice $9,000.00";
  for (const field of ["total", "amountDue"])
    expect(decisionsFor(source, field, ["9000", "40000"])).toEqual(["PASS", expect.not.stringMatching("PASS")]);
});

test("an amount that is taken off again further down is not still due", () => {
  const source = "Room 180.00 / City tax 9.00 / Balance 189.00 / Date Method / 8 Jul 2026 / Girokonto -189.00";
  expect(decisionsFor(source, "amountDue", ["189"])).not.toEqual(["PASS"]);
});

test.each([
  ["PAID IN FULL by Visa, thank you", ["ESCALATE", "PASS"]],
  ["Goods remain ours until paid in full", ["PASS", "BLOCK"]],
  ["Goods remain ours until / paid in full", ["PASS", "BLOCK"]],
])("under a total, %j decides whether it or nothing is due", (note, decisions) => {
  const source = `Invoice / Subtotal $100.00 / Tax $8.00 / Total $108.00 / ${note}`;
  expect(decisionsFor(source, "amountDue", ["108", "0"])).toEqual(decisions);
});

test.each([
  "Previous balance $42.10 / Total current charges $127.20 / Total amount due $169.30",
  "Current charges 127.20 / Balance forward 42.10 / Amount due 169.30",
])("in %j, an earlier balance is due but is no part of the total", (source) => {
  const stopped = expect.not.stringMatching("PASS");
  expect(decisionsFor(source, "total", ["127.20", "169.30"])).toEqual(["PASS", stopped]);
  expect(decisionsFor(source, "amountDue", ["169.30", "127.20"])).toEqual(["PASS", stopped]);
});
