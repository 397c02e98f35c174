// The gate with its default settings, and two variants of one contract.
import reimbursement from "../../../contracts/reimbursement.ts";
import { createGate } from "../../../src/gate.ts";

export * from "../../../src/objects.ts";

const readOnly = { ...reimbursement, name: "read-only", operation: undefined };
// Every request misses isolate memory and KV, and goes on to the built-in store.
const references = reimbursement.references.map((reference) => ({
  ...reference,
  recordSource: { ...reference.recordSource, kind: "cold-policy", maxAgeMs: 0.001 },
}));

export default createGate({ contracts: [reimbursement, readOnly, { ...reimbursement, name: "cold", references }] });
