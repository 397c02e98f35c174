import reimbursement from "../../../contracts/reimbursement.ts";
import { createGate } from "../../../src/gate.ts";

export * from "../../../src/objects.ts";

export default createGate({ contracts: [reimbursement] });
