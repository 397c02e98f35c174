import { createGate } from "assay-gate/worker";
import contracts from "../contracts/index.ts";

export * from "assay-gate/objects";

export default createGate({ contracts });
