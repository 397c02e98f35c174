// The gate or the baseline, whichever the bindings are for.
import assay from "./assay.ts";
import baseline from "./baseline.ts";

export const workerOf = (env: object): typeof assay | typeof baseline => ("CLAIMS" in env ? baseline : assay);
