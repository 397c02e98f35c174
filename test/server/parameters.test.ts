import { expect, test } from "vitest";
import { example } from "../support/cases.ts";
import { useGate } from "../support/gate.ts";
import { grant } from "../support/grants.ts";
import { assay } from "../support/processes.ts";

const gate = useGate();
const path = "/v1/contracts/grant/parameters";
const set = (name, body, options?) => gate.call("PUT", `${path}/${name}`, { reason: "Agreed.", ...body }, options);
const judged = (amount, options?) => gate.validate("grant", grant(amount, { dryRun: true }), options);

test("a change shows its flips first, holds for one tenant, and leaves a trace", async () => {
  const [small, large] = await gate.batch("grant", [grant(100), grant(600)]);
  const preview = (await gate.call("POST", `${path}/limit/preview`, { value: 50_000 })).body;
  expect(preview).toMatchObject({ judged: 2, flips: [{ id: large.id, before: "ESCALATE", after: "PASS" }] });
  expect((await gate.call("POST", `${path}/limit/preview`, { value: 1 }, { key: "stranger" })).body.read).toBe(0);

  const change = (await set("limit", { value: "50000" })).body;
  expect((await set("limit", { value: "50000" })).body).toEqual(change);
  const after = await gate.validate("grant", grant(600), { cold: true });
  expect(after).toMatchObject({ decision: "PASS", contract: { parameters: { limit: change.id } } });
  const policyOf = async ({ id }) => (await gate.client().getVerdict(id)).policy;
  expect(await policyOf(after)).not.toBe(await policyOf(small));
  expect((await judged(600, { key: "stranger" })).decision).toBe("ESCALATE");
  expect((await gate.get(path, { key: "stranger" })).changes).toEqual([]);

  await set("limit", { reset: true });
  expect((await judged(600)).decision).toBe("ESCALATE");
  expect((await gate.get(path)).changes).toMatchObject([{ by: "admin" }, { value: "50000", reason: "Agreed." }]);
});

test.each([
  ["limit", { value: "a lot" }, 400],
  ["countries", { value: "DE" }, 400],
  ["limit", { value: 1, reason: " " }, 400],
  ["limit", {}, 400],
  ["constructor", { value: 1 }, 404],
])("%s is not set by %j", async (name, body, status) => {
  expect((await set(name, body)).status).toBe(status);
});

test("a change that cannot be stored says so, and changes nothing", async () => {
  expect((await set("limit", { value: 1 }, { faults: "ASSAY_SETTINGS.setParameter=fail" })).status).toBe(503);
  expect((await judged(100, { cold: true })).decision).toBe("PASS");
});

test("the command line changes nothing that flips a verdict, unless it is told to", async () => {
  await gate.validate("grant", grant(400));
  const run = (...words) => assay(["parameters", ...words], { env: { ASSAY_URL: gate.url, ASSAY_KEY: "admin" } });
  const lower = ["set", "grant", "limit", "300", "--reason", "Tighter."];
  expect(await run(...lower)).toMatchObject({ code: 1, stdout: expect.stringMatching(/PASS +ESCALATE +within-limit/) });
  expect((await judged(400)).decision).toBe("PASS");
  expect((await run(...lower, "--yes")).code).toBe(0);
  expect((await run("list", "grant")).stdout).toMatch(/limit = "300".*Tighter/s);
});

test("reimbursement's meal limits are a parameter", async () => {
  const meals = "/v1/contracts/reimbursement/parameters";
  const [{ value }] = (await gate.get(meals)).parameters;
  const decision = async () =>
    (await gate.validate("reimbursement", { ...example("reimbursement"), dryRun: true })).decision;
  expect(await decision()).toBe("PASS");
  const mean = JSON.parse(JSON.stringify(value).replace(/"[\d.]+"(?=[,}])/g, '"1"'));
  await gate.call("PUT", `${meals}/mealLimits`, { value: mean, reason: "Savings." });
  expect(await decision()).toBe("BLOCK");
});
