import type { Verdict } from "../../src/engine/verdict/verdict.ts";
import { chunk } from "../../src/values/collections.ts";
import { pushAll } from "../lib/serve.ts";
import { times } from "./large-inputs.ts";
import type { Bench } from "./scale-bench.ts";

/** What a ledger's history adds to a claim, and to a list. */
export async function measureHistory({ client, sender, add }: Bench): Promise<void> {
  const contract = client.contract("spend-left");
  async function spend(purse: string, count: number): Promise<Verdict[]> {
    const requests = times(count, () => ({
      output: { purse, number: crypto.randomUUID(), amount: 1 },
      context: { budget: 0 },
    }));
    const results: (Verdict | Error)[] = [];
    for (const some of chunk(requests, 1_000)) results.push(...(await contract.validateBatch(some)));
    const failed = results.find((result) => result instanceof Error || result.decision !== "PASS");
    if (failed) throw new Error(`A claim was not accepted: ${JSON.stringify(failed)}`);
    return results as Verdict[];
  }
  await add("batch of 1,000 on a balance: 50 completed holds, half of them listed", async (factor) => {
    const purse = { id: `purse-${factor}`, left: 1e6, cap: 1e6 };
    await pushAll(client, { purse: [purse] });
    const verdicts = await spend(purse.id, 50 * factor);
    const complete = ({ id, claim }: Verdict): Promise<void> =>
      sender("POST", `/v1/claims/${claim?.key}/complete`, { verdictId: id })();
    for (const some of chunk(verdicts, 25)) await Promise.all(some.map(complete));
    const shown = verdicts.slice(25 * factor).map(({ id }) => id);
    await pushAll(client, { purse: [{ ...purse, shown }] });
    return () => spend(purse.id, 1_000);
  });
  await add("list the holds of that balance", (factor) => sender("GET", `/v1/holds?owner=purse-${factor}`));
  await add("list claims: of 100 more", async (factor) => {
    await spend("purse-1", 100 * factor);
    return sender("GET", "/v1/claims");
  });
}
