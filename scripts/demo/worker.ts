import { createGate } from "../../src/gate.ts";
import contracts from "./contracts.ts";

export * from "../../src/objects.ts";

export default createGate({ contracts });
