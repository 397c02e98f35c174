import { beforeAll, expect, test, vi } from "vitest";
import { sendDemoTraffic } from "../../scripts/demo/traffic.ts";
import { seeded } from "../../scripts/lib/traffic.ts";
import { MARKUP, useBrowser } from "../support/browser.ts";
import { eventOf } from "../support/events.ts";
import { useGate } from "../support/gate.ts";
import { grant } from "../support/grants.ts";
import { useServer } from "../support/server.ts";

const receiver = await useServer(() => ({ status: 410 }));
const endpoint = { tenant: "globex", url: receiver.url, secret: `whsec_${"A".repeat(32)}` };
const gate = useGate(() => ({ vars: { ASSAY_WEBHOOKS: JSON.stringify([endpoint]) } }));
const signIn = useBrowser(gate);
const contract = "reimbursement";

beforeAll(async () => {
  const random = seeded(1);
  await sendDemoTraffic(gate.client(), random, 600, false);
  await sendDemoTraffic(gate.client(), random, 300, true);
  await vi.waitUntil(async () => (await gate.get("/v1/contracts/reimbursement/stats")).total === 900, 40_000);
});

test("a wrong key, an unknown contract and a screen of another role are each named", async () => {
  await (await signIn("wrong")).says(/This API key is not known/);
  const { open, says, shown } = await signIn("caller", { contract: "nothing" });
  await says(/serves no contract nothing/);
  await shown("nav a").toEqual(["Overview", "Verdicts", "Claims", "Drift", "Rules", "Playground"]);
  await open({ view: "Reviews" });
  await says(/no such screen for a caller/);
});

test("a number of the overview leads to exactly its verdicts, and one of those says why", async () => {
  const { page, says, shown } = await signIn("admin", { contract });
  await shown(".tile.pass small").toEqual([expect.stringMatching(/of 900$/)]);
  const links = page.locator("tr:has(code:text-is('lines-add-up')) a");
  const failures = Number(await links.first().innerText());
  await links.first().click();
  await shown("tbody tr").toHaveLength(failures);
  await page.goBack();
  await links.last().click();
  await says(/Model demo-model-2/);
  await page.locator("tbody a").first().click();
  await says(/SUM_MISMATCH.*Expected.*found.*demo-model-2/s);
});

test("every model has its column in the order of time, a rare failure is not zero, and drift takes the newest", async () => {
  const countsOf = (index) => ({
    "decision|PASS": 3_000,
    "rule|small|block|enforced|pass": 2_999,
    "rule|small|block|enforced|fail": 1,
    ...(index === 4 && { "rule|new|block|enforced|fail": 5 }),
  });
  const models = ["v8", "v9", "v10", "gpt", "claude"];
  await gate.call("POST", "/test/send", {
    body: {
      format: 1,
      events: models.map((model, index) => eventOf({ contract: "pick", model, counts: countsOf(index) })),
    },
  });
  const { open, shown, field } = await signIn("admin", { contract: "pick" });
  await shown("th").toEqual(["Rule", "Failures", "All traffic", ...models]);
  await shown("tbody tr").toEqual([expect.stringMatching(/–.*100\.0%/s), expect.stringContaining("<0.1%")]);
  await open({ view: "Drift", contract: "pick" });
  await expect
    .poll(() => Promise.all(["Baseline", "Current"].map((name) => field(name).inputValue())))
    .toEqual(["gpt\n", "claude\n"]);
  await open({ view: "Drift", contract: "pick", baseline: "gone\nv1" });
  await shown("option:checked").toContain("gone · v1");
});

test("spot the drift, enforce a shadow rule until a date through a failed refresh, and end it with a reason", async () => {
  const { page, open, field, press, says, shown } = await signIn("admin", { view: "Drift", contract });
  await says(/always the same.*Median 0\.\d+ → 0\.99/s, ".card:has(code:text-is('confidence'))");
  await open({ view: "Rollout", contract });
  const row = "tr[data-rule=confidence-is-earned]";
  await says(/shadow\s+[1-9]\d+ of \d+/, row);
  await press("Enforce", page.locator(row));
  await field("Reason").fill(MARKUP);
  await page.route("**/overrides", (route) => route.abort());
  await says(/may be out of date/);
  await page.unrouteAll();
  await page.reload();
  await field("For").selectOption("date");
  await field("Last day").fill(new Date(Date.now() + 9e8).toISOString().slice(0, 10));
  await press("Apply");
  await says(/enforced/, row);
  await shown("td").toContain(MARKUP);
  await press("End");
  await press("Apply");
  await says(/Give a reason/);
  await field("Reason").fill("Too strict");
  await press("Apply");
  await says(/Ended by admin.*Too strict/);
});

test("samples show each failing rule in words, without free text", async () => {
  const { page, says } = await signIn("reviewer", { view: "Samples", contract });
  await says(/Not met: approvedAmount is the sum/);
  const { rules } = await gate.get("/v1/contracts/reimbursement/stats");
  const text = await page.locator(".grid").innerText();
  for (const { rule } of rules.filter(({ fail }) => fail > 0)) expect(text).toContain(rule);
  expect(text).not.toMatch(/POL-/);
});

test("each shipped contract's example passes in the playground", async () => {
  const { open, press, shown, page } = await signIn("reviewer");
  for (const name of [
    "any-json",
    "bill",
    "e-invoice",
    "financial-figures",
    "invoice",
    "invoice-lines",
    "receipt",
    "refund",
    "triage",
  ]) {
    await open({ view: "Playground", contract: name });
    await shown("option:checked").toEqual([name]);
    await expect.poll(() => page.locator("textarea").first().inputValue()).not.toBe("");
    await press("Check");
    await shown("[role=status]").toEqual(["PASS"]);
  }
});

test("the playground keeps a paste, reads an OCR file, shows no stale verdict, and names a bad field", async () => {
  const { page, open, field, press, says, shown } = await signIn("reviewer", {
    view: "Playground",
    contract: "receipt",
  });
  await expect.poll(() => field("Output").inputValue()).toContain("15.95");
  const words = [
    [MARKUP, 10, 10],
    ["Total", 10, 50],
    ["19.00", 300, 50],
    ["Cash", 10, 90],
    ["50.00", 300, 90],
    ["Change", 10, 130],
    ["31.00", 300, 130],
  ];
  const rows = words.map(([text, left, top], index) =>
    [5, 1, 1, 1, top, index, left, top, 60, 20, 95, text].join("\t"),
  );
  const buffer = Buffer.from(["1\t1\t0\t0\t0\t0\t0\t0\t400\t600\t-1\t", ...rows].join("\n"));
  await page.locator("input[type=file]").setInputFiles({ name: "scan.tsv", mimeType: "text/plain", buffer });
  await expect.poll(() => field("Source").inputValue()).toContain("Change");
  await field("Output").fill('{"total": "19.00", "currency": "USD", "date": null}');
  await press("Check");
  await shown(".sheet mark").toEqual(["19.00"]);
  await field("Output").fill('{"total": "50.00", "currency": "USD", "date": null}');
  await shown("[role=status]").toEqual([""]);
  await open({ view: "Rules" });
  await open({ view: "Playground", contract: "receipt" });
  await press("Check");
  await shown("mark.rival").toEqual(["19.00"]);
  expect(await page.locator("main img, main b").count()).toBe(0);
  await field("Context").fill("{locale}");
  await press("Check");
  await says(/Context must be JSON/);
});

test("a parameter shows its flips before it is changed", async () => {
  await gate.validate("grant", grant(400));
  const { page, press, field, says } = await signIn("admin", { view: "Parameters", contract: "grant" });
  await page.locator("#limit").fill("300");
  await press("See what would change");
  await says(/1 of the latest 1 kept requests.*PASS.*ESCALATE/s);
  await field("Reason").fill("Tighter");
  await press("Apply");
  await says(/Audit trail.*limit\s+300\s+Tighter/s);
});

test("a balance lists its claims, and an open one is settled there", async () => {
  const { id, pay } = await gate.wallet(100);
  const { claim } = await gate.validate("payout", pay(60));
  const { page, field, follow, press, says } = await signIn("admin", { view: "Claims" });
  await field("Balances of").fill(id);
  await page.keyboard.press("Enter");
  await follow(`${id} · wallet.left`);
  await says(/Claims on this balance/);
  await page.locator("tbody a").first().click();
  await field("Reason").fill("The bank shows it");
  await press("It was carried out");
  await press("The source's balance shows it now");
  await says(/shown at its source/);
  expect(await gate.client().getClaim(claim.key)).toMatchObject({
    status: "completed",
    outcome: { reason: "The bank shows it" },
  });
});

test("a failed webhook is sent again", async () => {
  await gate.validate("grant", grant(600), { key: "stranger" });
  const { press, says } = await signIn("stranger", { view: "Webhooks" });
  await says(/failed\s+HTTP 410/, "tbody");
  receiver.answer = () => ({});
  await press("Send again");
  await says(/delivered/, "tbody");
});

test("the inbox counts every contract, searches in any letter case, and ends without an empty page", async () => {
  await gate.batch(
    "grant",
    Array.from({ length: 100 }, (_, index) => grant(600, { note: index === 70 ? "ÄRZTE" : undefined })),
  );
  const { page, field, follow, shown } = await signIn("reviewer");
  await follow("grant 100");
  await follow("Next page");
  await shown(".pager a").toEqual(["First page"]);
  await shown("tbody tr").toHaveLength(50);
  await field("Search").fill("ärzte 600");
  await page.keyboard.press("Enter");
  await shown("tbody tr").toEqual([expect.stringContaining("ÄRZTE")]);
});

test("a review shows an earlier rejection, markup as text, and asks what is left of a balance in the context", async () => {
  const request = { ...(await gate.wallet(1_000)).pay(700, "n", { note: MARKUP }), source: MARKUP };
  await gate.call("POST", `/v1/reviews/${(await gate.validate("payout", request)).id}/reject`, { reason: MARKUP });
  const { page, open, field, press, says } = await signIn("reviewer", {
    review: (await gate.validate("payout", request)).id,
  });
  await says(/<b>bold<\/b>.*rejected or corrected before.*<b>bold<\/b>/s);
  expect(await page.locator("main img, main b").count()).toBe(0);

  const output = { purse: "team", number: "1", amount: 60 };
  await gate.put("purse", [{ id: "team", left: 0, cap: 0 }]);
  await gate.settle(await gate.validate("spend-budget", { output, context: { budget: 100 } }), "complete");
  await open({
    review: (await gate.validate("spend-budget", { output: { ...output, number: "2" }, context: { budget: 100 } })).id,
  });
  await page.getByLabel("I have checked").check();
  await page.getByLabel("What our books say is left").fill("40");
  await field("Your reason").fill("Looked it up");
  await press("Approve");
  await says(/the gate refused.*at most 40/s, ".decision .alert");
});
