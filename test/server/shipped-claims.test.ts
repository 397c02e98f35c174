import { readFileSync } from "node:fs";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { scratchFolder } from "../support/processes.ts";
import { startGateOn } from "../support/stored.ts";
import { codes } from "../support/verdicts.ts";

// What each release stored for the shipped contracts. Never edit these files.
describe.each(["0.1.0", "0.2.0"])("the claims of %s", (release) => {
  const { objects, accepted, storedAt } = JSON.parse(readFileSync(`test/fixtures/claims-${release}.json`, "utf8"));
  const persistTo = scratchFolder({}, afterAll);
  const gate = {};
  beforeAll(async () => {
    Object.assign(gate, await startGateOn(objects, persistTo));
    gate.clock.set(storedAt + 60_000);
    await gate.loadReferences();
  });
  afterAll(() => gate.stop());
  const edited = (contract, from, to) =>
    gate.validate(contract, JSON.stringify(accepted[contract].request).replaceAll(from, to));

  test.each(Object.keys(accepted))("stop a repeat under %s", async (contract) => {
    const { request, claim } = accepted[contract];
    expect(await gate.validate(contract, request)).toMatchObject({ findings: [{ code: "DUPLICATE" }], claim });
  });

  test.each(["NF501", "NF-0501", "nf/501"])("stop a repeat whose number is spelt %s", async (number) => {
    expect((await edited("invoice-lines", "NF-501", number)).claim).toEqual(accepted["invoice-lines"].claim);
  });

  test("are listed", async () => {
    const { claims } = await gate.get("/v1/claims");
    expect(claims.map(({ key }) => key).sort()).toEqual(
      Object.values(accepted)
        .map(({ claim }) => claim.key)
        .sort(),
    );
  });

  test("still hold their balances, until they are settled", async () => {
    expect(codes(await edited("invoice", "B-2210", "B-2211"))).toEqual(["INSUFFICIENT_BALANCE"]);
    const { claim } = accepted["invoice-lines"];
    expect((await edited("invoice-lines", "NF-501", "NF-601")).findings).toMatchObject([
      { code: "INSUFFICIENT_BALANCE", claims: [claim] },
    ]);
    await gate.settle({ id: claim.verdictId, claim }, "release");
    expect((await edited("invoice-lines", "NF-501", "NF-601")).decision).toBe("PASS");
  });

  test("leave a hold in doubt that was only guessed to be shown, until its lag has passed", async () => {
    await gate.put("order", [{ id: "ORD-1001", owner: "customer-1", state: "PAID", refundable: 40 }]);
    const refund = () =>
      gate.validate("refund", {
        output: { orderId: "ORD-1001", refundAmount: 40, reason: "late" },
        context: { actor: "customer-1", requestId: "new" },
      });
    expect(codes(await refund())).toEqual(["BALANCE_IN_DOUBT"]);
    gate.clock.wait("24h");
    expect((await refund()).decision).toBe("PASS");
  });

  test("stop a repeat whose key sorted two fields of one list", async () => {
    const lines = (a, b) =>
      gate.validate("paired", {
        output: {
          lines: [
            { sku: "B", count: b },
            { sku: "A", count: a },
          ],
        },
      });
    expect((await lines(1, 9)).claim).toEqual(accepted.paired.claim);
    expect([await lines(2, 8), await lines(8, 2), await lines(2, 8)].map(codes)).toEqual([[], [], ["DUPLICATE"]]);
  });
});
