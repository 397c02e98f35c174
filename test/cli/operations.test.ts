import { expect, test } from "vitest";
import { contractKeyedBy } from "../support/keyed-contract.ts";
import { assay, scratchFolder, writeFiles } from "../support/processes.ts";

test("lint warns of a key that has changed since it was recorded, until the old one is carried over", async () => {
  const cwd = scratchFolder(contractKeyedBy('key: ["id"]'));
  expect((await assay(["operations", "--record"], { cwd })).code).toBe(0);
  expect((await assay(["lint", "--strict"], { cwd })).code).toBe(0);

  writeFiles(cwd, contractKeyedBy('key: ["id", "note"]'));
  const warning = expect.stringMatching(/refuse to accept.*id as text.*`formerly`/);
  expect(await assay(["lint"], { cwd })).toMatchObject({ code: 0, stdout: warning });
  expect(await assay(["operations", "--record"], { cwd })).toMatchObject({ code: 1, stdout: warning });

  writeFiles(cwd, contractKeyedBy('key: ["id", "note"], formerly: [{ key: ["id"] }]'));
  expect((await assay(["lint", "--strict"], { cwd })).code).toBe(0);
  writeFiles(cwd, { "assay-operations.json": "<<<<<<<" });
  expect(await assay(["lint"], { cwd })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("assay-operations.json"),
  });
});
