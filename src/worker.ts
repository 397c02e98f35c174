import contracts from "../contracts/index.ts";
import { createGate } from "./gate.ts";

export { AssayLedger, AssayRecords, AssayRetries, AssayReviews, AssaySettings, AssayStatistics } from "./gate.ts";

export default createGate({ contracts });
