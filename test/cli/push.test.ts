import { expect, test } from "vitest";
import { useGate } from "../support/gate.ts";
import { assay, scratchFolder } from "../support/processes.ts";

const gate = useGate();
const push = (name, content, ...options) =>
  assay(["push", "order", name, "--url", gate.url, ...options], {
    cwd: scratchFolder({ [name]: content }),
    env: { ASSAY_KEY: "admin" },
  });
const record = (id) => ({ id, owner: "Zoë", state: "PAID", refundable: "1234.5" });

test.each([
  ["a.json", JSON.stringify([record("A")], null, 2)],
  ["b.jsonl", `\ufeff${JSON.stringify(record("B"))}\r\n\r\n${JSON.stringify(record("B2"))}`],
  ["c.csv", 'id,owner,state,refundable\nC,Zoë,PAID,"1,234.50"\n'],
  ["d.csv", "\ufeffsep=;\r\nID;Owner;State;Refundable\r\nD;Zoë;PAID;1.234,50 €\r\n;;;\r\n"],
  ["e.txt", Buffer.from("\ufeffOrders\r\n\r\nid\towner\tstate\trefundable\r\nE\tZoë\tPAID\t1234.5\r\n", "utf16le")],
])("%s is stored, and a refund can use all of it", async (name, content) => {
  expect(await push(name, content)).toMatchObject({ code: 0 });
  const refund = (refundAmount) => ({
    output: { orderId: name[0], refundAmount, reason: "late" },
    context: { actor: "Zoë", requestId: "r" },
    dryRun: true,
  });
  const [all, more] = await gate.batch("refund", ["1234.50", "1234.51"].map(refund));
  expect([all.decision, more.decision]).toEqual([expect.not.stringMatching("BLOCK"), "BLOCK"]);
});

test("an ambiguous number is named and nothing is sent, until a locale settles it", async () => {
  const file = "id;owner;state;refundable\nF;me;PAID;5\nG;me;PAID;1.234\n";
  expect(await push("f.csv", file)).toMatchObject({ code: 2, stderr: expect.stringMatching(/1\.234.*--locale/s) });
  const stored = () =>
    gate.object("ASSAY_RECORDS", "acme/order", "rows", "SELECT json FROM records WHERE id IN ('F', 'G')");
  expect(await stored()).toEqual([]);
  await push("f.csv", file, "--locale", "de-DE");
  expect((await stored())[1].json).toMatch(/"refundable":"?1234\b/);
});

test("an amount in another currency than its row's is refused", async () => {
  const cwd = scratchFolder({ "orders.csv": "id,currency,total,approvers\nA,EUR,€5.00,me\nB,EUR,$5.00,me\n" });
  expect(await assay(["push", "purchase-order", "orders.csv", "--url", gate.url], { cwd })).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/line 3.*not in EUR/),
  });
});
