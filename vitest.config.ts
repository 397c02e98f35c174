import { defineConfig } from "vitest/config";

export default defineConfig({
  resolve: {
    alias: [
      { find: /^assay-gate$/, replacement: `${import.meta.dirname}/src/index.ts` },
      { find: /^assay-gate\/testing$/, replacement: `${import.meta.dirname}/src/testing/index.ts` },
    ],
  },
  test: {
    include: ["test/**/*.test.ts"],
    setupFiles: ["test/support/setup.ts"],
    // Only so that a hang ends. No test measures time.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 40_000, interval: 200 } },
    // Far from UTC, so that any dependence on the host's zone shows.
    env: { TZ: "Pacific/Kiritimati" },
    maxWorkers: 2,
  },
});
