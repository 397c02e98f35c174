import { Decimal, judge } from "assay-gate";
import { describe, expect, test } from "vitest";
import eInvoice from "../../contracts/e-invoice.ts";
import contracts from "../../contracts/index.ts";
import { unmetExpectation } from "../../src/analysis/replay.ts";
import { verdictSchema } from "../../src/engine/verdict/verdict.ts";
import { casesOf, DEMO_REFERENCES, example } from "../support/cases.ts";
import { useGate } from "../support/gate.ts";

const gate = useGate();

describe.each(contracts)("$name", (contract) => {
  test.each(casesOf(contract.name))("$id", async (line) => {
    const verdict = await gate.validate(contract.name, { ...line.request, dryRun: true });
    expect(unmetExpectation(line, verdict)).toBeUndefined();
    expect(verdictSchema.parse(verdict)).toEqual(verdict);
    // workerd and Node run one engine.
    const offline = judge(contract, line.request, { references: DEMO_REFERENCES });
    const comparable = ({ decision, value, evidence, findings }) => ({
      decision,
      value,
      evidence,
      codes: findings.map(({ code }) => code),
    });
    expect(comparable(offline)).toEqual(comparable(verdict));
  });
});

test("an e-invoice fails once any total, line or VAT row is moved by 1.00", () => {
  const { output } = example("e-invoice");
  const places = [
    ...Object.keys(output.totals).map((key) => [output.totals, key]),
    [output.lines[0], "netAmount"],
    [output.vat[0], "tax"],
    [output.charges[0], "amount"],
  ];
  for (const [holder, key] of places) {
    const original = holder[key];
    for (const step of [1, -1]) {
      holder[key] = Decimal.of(original ?? 0)
        .plus(step)
        .toString();
      expect(judge(eInvoice, { output }).decision, key).toBe("BLOCK");
    }
    holder[key] = original;
  }
});
