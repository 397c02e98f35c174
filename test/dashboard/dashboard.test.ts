import { chromium } from "playwright-core";
import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import { findBrowser } from "../../scripts/lib/browser.ts";
import { sendDemoTraffic } from "../../scripts/lib/demo-traffic.ts";
import { seeded } from "../../scripts/lib/traffic.ts";
import { useGate } from "../support/gate.ts";

const MARKUP = '<img src=x onerror="document.title=1"><b>bold</b>';
const [gate, random, problems] = [useGate(), seeded(1), []];
let [browser, page] = [];

const open = (view, contract = "reimbursement") =>
  page.goto(`${gate.url}/dashboard#${new URLSearchParams({ view, contract, window: "15m" })}`);
const press = (name, within = page) => within.getByRole("button", { name, exact: true }).click();
const shown = (selector) => expect.poll(() => page.locator(selector).allInnerTexts());
// Set SCREENSHOTS to a folder to look at the pages.
const screenshot = (name) =>
  process.env.SCREENSHOTS && page.screenshot({ path: `${process.env.SCREENSHOTS}/${name}.png`, fullPage: true });

async function signIn(key) {
  await page.getByLabel("API key").fill(key);
  await press("Sign in");
}

beforeAll(async () => {
  const args = ["--disable-gpu", "--disable-quic"];
  browser = await chromium.launch({ executablePath: findBrowser(), args });
  page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("request", (request) => request.url().startsWith(gate.url) || problems.push(request.url()));
  page.on("console", (line) => /Content.Security.Policy/.test(line.text()) && problems.push(line.text()));
  await sendDemoTraffic(gate.client(), random, 600, false);
  await sendDemoTraffic(gate.client(), random, 300, true);
});
afterEach(() => expect(problems).toEqual([]));
afterAll(() => browser?.close());

test("a wrong key is refused, and a right one shows the decisions and the rules by model", async () => {
  await expect.poll(async () => (await gate.get("/v1/contracts/reimbursement/stats")).total).toBe(900);
  await open("Overview");
  await signIn("wrong");
  await shown(".alert").toEqual([expect.stringMatching(/key/i)]);
  await signIn("admin");
  await shown(".tile.pass small").toEqual([expect.stringMatching(/of 900$/)]);
  await shown("th").toEqual(expect.arrayContaining([expect.stringMatching(/demo-model-2/i)]));
  await shown(".badge").toContainEqual(expect.stringMatching(/synthetic/i));
  await screenshot("overview");
});

test("spot the drift, try a rule in shadow, enforce it, and decide a review", async () => {
  await open("Drift");
  await shown(".card:has(code:text-is('confidence')) .badge").toContainEqual(expect.stringMatching(/always the same/i));
  await screenshot("drift");

  await open("Rollout");
  const row = "tr[data-rule=confidence-is-earned]";
  await shown(row).toEqual([expect.stringMatching(/shadow\s+[1-9]\d+ of \d+/i)]);
  await press("Enforce", page.locator(row));
  await page.getByLabel("Reason").fill(MARKUP);
  await screenshot("rollout");
  await press("Apply");
  await shown(row).toEqual([expect.stringMatching(/enforced/i)]);
  await shown("td").toContain(MARKUP);

  await sendDemoTraffic(gate.client(), random, 10, true);
  await open("Reviews");
  await page.locator(".queue button:has(code:text-is('confidence-is-earned'))").first().click();
  await page.getByLabel("Reason").fill("The receipts are in order");
  await screenshot("reviews");
  await press("Approve");
  await shown(".split > :last-child .badge").toContainEqual(expect.stringMatching(/^approved$/i));
  expect((await gate.get("/v1/reviews?status=approved")).reviews).toMatchObject([{ rules: ["confidence-is-earned"] }]);
});

test("samples show what failed, without free text", async () => {
  await open("Samples");
  await shown(".grid .card").toContainEqual(expect.stringMatching(/BLOCK/));
  expect(await page.locator("main").innerText()).not.toMatch(/Line \d|Taxi|Hotel|POL-/);
  await screenshot("samples");
});

test("the playground marks findings and evidence, and markup stays text", async () => {
  await open("Playground", "receipt");
  await page.getByLabel("Source").fill(`${MARKUP}\nTotal 19.00\nCash 50.00\nChange 31.00`);
  await page.getByLabel("Output").fill('{"total": "19.00", "currency": "USD", "date": null}');
  await press("Check");
  await shown("mark").toEqual(["19.00"]);
  await page.getByLabel("Output").fill('{"total": "50.00", "currency": "USD", "date": null}');
  await press("Check");
  await shown("main").toEqual([expect.stringMatching(/CONTRADICTED_BY_SOURCE/)]);
  await screenshot("playground");
  await page.getByLabel("Output").fill(JSON.stringify({ total: "19.00", [MARKUP]: MARKUP }));
  await press("Check");
  await shown("main").toEqual([expect.stringContaining("<b>bold</b>")]);
  expect(await page.locator("main img, main b").count()).toBe(0);
});

test("markup in an escalated output stays text, and a reviewer cannot change rules", async () => {
  await gate.validate("payout", { ...(await gate.wallet(1_000)).pay(600, "n", { note: MARKUP }), source: MARKUP });
  await press("Sign out");
  await signIn("reviewer");
  await open("Reviews", "payout");
  await page.locator(".queue button").click();
  await shown(".split").toEqual([expect.stringContaining("<b>bold</b>")]);
  expect(await page.locator("main img, main b").count()).toBe(0);
  await open("Rollout", "payout");
  await shown("tr[data-rule=small] .actions").toEqual([""]);
});

test("a review shows all that Approve waives, a refused correction apart, and an earlier rejection", async () => {
  const request = (await gate.wallet(1_000)).pay(700);
  const decide = ({ review }, action, body) => gate.call("POST", `/v1/reviews/${review.id}/${action}`, body);
  await decide(await gate.validate("payout", request), "reject", { reason: "Looks like fraud" });
  await decide(await gate.validate("payout", request), "correct", { reason: "Typo", output: '{"amount": 7' });
  await open("Reviews", "triage");
  await page.getByLabel("Of").selectOption("all");
  await page.locator(".queue button:has-text('payout@1')").nth(1).click();
  await shown("[role=note]").toEqual([expect.stringContaining("Looks like fraud")]);
  await shown("section[aria-label='The correction']").toEqual([expect.stringMatching(/CUT_OFF.*amount.*: 7"$/s)]);
  await shown(".split > :last-child").toEqual([expect.stringMatching(/700.*OUT_OF_RANGE.*refused/s)]);
  await screenshot("refused");
});

test("a reviewer settles the holds in doubt, and the check runs again", async () => {
  const { pay } = await gate.wallet(100);
  const paid = await gate.validate("payout", pay(60));
  await gate.settle(paid, "complete");
  await gate.validate("payout", pay(50));
  await open("Reviews", "payout");
  await page.locator(".queue button:has(code:text-is('balance'))").click();
  await shown(".split > :last-child").toEqual([expect.stringContaining(paid.id)]);
  await page.getByLabel("Reason").fill("Topped up");
  await page.getByLabel("I have checked").check();
  await screenshot("doubt");
  await press("Approve");
  await shown(".split > :last-child .badge").toContainEqual(expect.stringMatching(/^approved$/i));
});

test("for a balance in the context, they also say what is left", async () => {
  const output = { purse: "team", number: "1", amount: 60 };
  await gate.put("purse", [{ id: "team", left: 0, cap: 0 }]);
  await gate.settle(await gate.validate("spend-budget", { output, context: { budget: 100 } }), "complete");
  await gate.validate("spend-budget", { output: { ...output, number: "2" }, context: { budget: 100 } });
  await open("Reviews", "spend-budget");
  await page.locator(".queue button:has(code:text-is('balance'))").click();
  await page.getByLabel("Reason").fill("Looked it up");
  await page.getByLabel("I have checked").check();
  await page.getByLabel("What the source says is left").fill("40");
  await screenshot("figure");
  await press("Approve");
  await shown(".split > :last-child").toEqual([expect.stringMatching(/INSUFFICIENT_BALANCE.*at most 40/s)]);
});
