import { createGate } from "assay-gate/worker";
import contracts from "../contracts/index.ts";

export {
  AssayLedger,
  AssayRecords,
  AssayRetries,
  AssayReviews,
  AssaySettings,
  AssayStatistics,
} from "assay-gate/worker";

export default createGate({ contracts });
