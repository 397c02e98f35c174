import contracts from "../contracts/index.ts";
import { createGate } from "./gate.ts";

export * from "./objects.ts";

export default createGate({ contracts });
