import type { Client } from "../../src/client/index.ts";
import type { ValidationRequest } from "../../src/index.ts";
import { amount, pick, type Random, reimbursement, spoil } from "../lib/traffic.ts";

const TICKETS = [
  { category: "billing", text: "I was charged twice this month." },
  { category: "bug", text: "The export button does nothing." },
  { category: "account", text: "I cannot reset my password." },
  { category: "shipping", text: "My parcel has not arrived." },
];

function claim(random: Random, isNewModel: boolean): ValidationRequest {
  const request = reimbursement(random, crypto.randomUUID());
  const { output } = request;
  // Each of the new model's answers passes by itself. Only together do they show that it is worse.
  if (isNewModel) output.confidence = 0.99;
  if (isNewModel && output.decision !== "REJECT" && random() < 0.6) {
    output.approvedAmount = amount(Number(output.approvedAmount) * 100 + 1);
  }
  if (random() < (isNewModel ? 0.16 : 0.05)) spoil(random, request);
  return request;
}

function ticket(random: Random, isNewModel: boolean): ValidationRequest {
  const { category, text } = pick(random, TICKETS);
  const output = {
    category: isNewModel && random() < 0.97 ? "other" : category,
    urgency: pick(random, ["low", "medium", "high"]),
    evidence: [text],
    needsHuman: random() < 0.02,
  };
  return { output, source: `Hello,\n${text}\nThanks` };
}

/** Sends synthetic claims and tickets, from a sound model or from one that drifts. */
export async function sendDemoTraffic(
  client: Client,
  random: Random,
  count: number,
  isNewModel: boolean,
): Promise<void> {
  const meta = { model: isNewModel ? "demo-model-2" : "demo-model-1", promptVersion: "v1", synthetic: true };
  for (const [name, make] of Object.entries({ reimbursement: claim, triage: ticket })) {
    const requests = Array.from({ length: count }, () => ({ ...make(random, isNewModel), meta }));
    const [asText] = requests;
    if (asText) asText.output = `\`\`\`json\n${JSON.stringify(asText.output)}\n\`\`\``;
    await client.contract(name).validateBatch(requests);
  }
}
