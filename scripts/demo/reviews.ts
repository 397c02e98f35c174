import type { Client } from "../../src/client/index.ts";
import type { ValidationRequest } from "../../src/index.ts";
import { billWithWrongNumber, overtaxedInvoice, textInvoice } from "./documents.ts";

function refundChat(orderId: string, amount: number): ValidationRequest {
  const calling = (id: string, name: string, input: object): object => ({
    role: "assistant",
    content: [{ type: "tool_use", id, name, input }],
  });
  const order = JSON.stringify({ id: orderId, item: "Oak bookshelf", total: amount });
  const messages = [
    { role: "user", content: "The shelf I ordered arrived with a cracked side." },
    { role: "assistant", content: "I am sorry. What is the order's number?" },
    { role: "user", content: `It is ${orderId}. I would like my money back.` },
    calling("find", "find_order", { id: orderId }),
    { role: "user", content: [{ type: "tool_result", tool_use_id: "find", content: order }] },
    calling("pay", "refund", { orderId, amount, reason: "damaged" }),
  ];
  return { messages };
}

/** One escalation of each kind that the review desk can show. */
export async function sendDemoReviews(client: Client): Promise<void> {
  const send = (contract: string, request: ValidationRequest): ReturnType<ReturnType<Client["contract"]>["validate"]> =>
    client
      .contract(contract)
      .validate({ ...request, meta: { model: "demo-model-1", synthetic: true, traceId: `demo-${contract}` } });
  const records = ["PO-5120", "PO-5121", "PO-5188"].map((id) => ({
    id,
    currency: "USD",
    total: "1240.00",
    approvers: ["clerk-1"],
  }));
  await client.send("PUT", "/v1/references/purchase-order", { body: { records } });

  await send("bill", billWithWrongNumber("Avon Steelworks Ltd", "AS-2291"));
  await send("bill", billWithWrongNumber("Müller Beschläge GmbH", "MB-0417"));
  await send("invoice-lines", overtaxedInvoice());
  await send(
    "invoice",
    textInvoice("HS-8802", "PO-5188", 1_240, { status: "needs_review", total: "1200.00", evidence: null }),
  );

  // The same number on another order.
  await client.complete(await send("invoice", textInvoice("HS-8771", "PO-5120", 1_240)));
  await send("invoice", textInvoice("HS-8771", "PO-5121", 1_240));

  // The order's figure may or may not show the first refund.
  const refund = (refundAmount: string): ValidationRequest => ({
    output: { orderId: "ORD-1003", refundAmount, reason: "damaged" },
    context: { actor: "customer-2", requestId: refundAmount },
  });
  await client.complete(await send("refund", refund("50.00")));
  await send("refund", refund("40.00"));

  for (const [index, amount] of [45, 120, 189, 349].entries())
    await send("support-agent", refundChat(`A-${7_310 + index}`, amount));
}
