import * as fc from "fast-check";

// FUZZ_RUNS and FUZZ_SEED turn the same properties into a long fuzzing run.
fc.configureGlobal({ seed: Number(process.env.FUZZ_SEED ?? 2027), numRuns: Number(process.env.FUZZ_RUNS ?? 200) });
