import { readFileSync } from "node:fs";
import { parse, stringify } from "smol-toml";
import { expect, test } from "vitest";
import { ROOT } from "../../scripts/lib/local-worker.ts";
import { assay, scratchFolder } from "../support/processes.ts";

const toml = readFileSync(`${ROOT}/wrangler.toml`, "utf8");

/** As a project of 0.4 has it. */
function earlierConfig() {
  const { keep_vars: _kept, observability: _observed, ...config } = parse(toml);
  for (const scope of [config, ...Object.values(config.env)]) {
    scope.durable_objects.bindings.splice(6);
    scope.queues.consumers.pop();
    delete scope.r2_buckets;
  }
  return stringify({ ...config, exports: Object.fromEntries(Object.entries(config.exports).slice(0, 6)) });
}

test("one step gives an earlier project all that a new one has, and a second changes nothing", async () => {
  const worker = 'export {\n  AssayLedger,\n  AssayReviews,\n} from "assay-gate/worker";\nexport default gate;\n';
  const cwd = scratchFolder({
    "wrangler.toml": earlierConfig(),
    "src/worker.ts": worker,
    "package.json": '{"scripts": {"start": "assay-wrangler dev"}}',
  });
  const read = (file) => readFileSync(`${cwd}/${file}`, "utf8");
  for (const _ of [1, 2]) expect((await assay(["upgrade"], { cwd })).code).toBe(0);
  expect(parse(read("wrangler.toml"))).toEqual(parse(toml));
  expect(JSON.parse(read("package.json")).scripts.start).toBe("wrangler dev");
  expect(read("wrangler.toml.bak")).toBe(earlierConfig());
  expect(read("src/worker.ts")).toBe('export * from "assay-gate/objects";\nexport default gate;\n');
});
