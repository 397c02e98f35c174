import { AxeBuilder } from "@axe-core/playwright";
import { beforeAll, expect, test, vi } from "vitest";
import { billWithWrongNumber } from "../../scripts/demo/documents.ts";
import { sendDemoReviews } from "../../scripts/demo/reviews.ts";
import { sendDemoTraffic } from "../../scripts/demo/traffic.ts";
import { seeded } from "../../scripts/lib/traffic.ts";
import { useBrowser } from "../support/browser.ts";
import { useGate } from "../support/gate.ts";

const gate = useGate(() => ({ main: "scripts/demo/worker.ts" }));
const signIn = useBrowser(gate);
const reviews = {};
const stored = (id) => gate.client().getReview(id);
const newBill = async () => (await gate.validate("bill", billWithWrongNumber("Fen Tools Ltd", "FT-9001"))).id;
const RESULT = ".decision [role=status]";

beforeAll(async () => {
  await sendDemoReviews(gate.client());
  for (const { id, rules } of (await gate.get("/v1/reviews")).reviews) reviews[rules[0]] ??= id;
  await sendDemoTraffic(gate.client(), seeded(1), 150, false);
  await sendDemoTraffic(gate.client(), seeded(2), 150, true);
  await vi.waitUntil(async () => (await gate.get("/v1/contracts/reimbursement/stats")).total === 300, 40_000);
});

test.each([
  ["light", 1280],
  ["dark", 375],
])("every screen is accessible and fits, in %s at %d pixels", async (colorScheme, width) => {
  const { page, open, screenshot } = await signIn("admin", {}, { colorScheme, viewport: { width, height: 800 } });
  const views = (await page.locator("nav a").allInnerTexts()).map((view) => ({ view, contract: "reimbursement" }));
  const opened = Object.values(reviews).map((review) => ({ view: "Reviews", review }));
  for (const [index, place] of [...views, ...opened, { view: "Verdicts", verdict: reviews.balance }].entries()) {
    await open(place);
    await page.locator(`h1:text-is('${place.view}')`).waitFor();
    await expect.poll(() => page.locator("main").innerText()).not.toMatch(/Loading…|Checking…/);
    await screenshot(`${colorScheme}-${index}`);
    const { violations } = await new AxeBuilder({ page }).analyze();
    expect
      .soft(
        violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`),
        place.view,
      )
      .toEqual([]);
    expect.soft(await page.evaluate(() => document.documentElement.scrollWidth), place.view).toBe(width);
  }
});

test("by keyboard alone: open the first review, pick the rival in the scan, approve, and come to the next", async () => {
  const { page, field, says, shown } = await signIn("reviewer");
  const focused = () =>
    page.evaluate(() => document.activeElement.labels?.[0]?.textContent ?? document.activeElement.textContent);
  async function tabTo(pattern) {
    for (let presses = 0; presses < 40 && !pattern.test(await focused()); presses++) await page.keyboard.press("Tab");
    expect(await focused()).toMatch(pattern);
  }
  await says(/Avon Steelworks Ltd · 207733 · 1917.60\s+Number: The source gives another value/);
  await tabTo(/^Avon/);
  await page.keyboard.press("Enter");
  await says(/^Number 207733: The source gives another value/, ".doubts");
  await shown(".sheet :is(.disputed, .rival)").toEqual(["AS-2291", "207733"]);
  await expect.poll(focused).toBe("Number");

  await tabTo(/^Pick/);
  await page.keyboard.press("Enter");
  await expect.poll(focused).toBe("AS-2291");
  await page.keyboard.press("ArrowLeft");
  expect(await focused()).toBe("no");
  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("Enter");
  await says(/nothing wrong/, RESULT);
  expect([await focused(), await field("Number").inputValue()]).toEqual(["Number", "AS-2291"]);
  await tabTo(/^Your reason/);
  await page.keyboard.type("The customer's number");
  await page.keyboard.press("Control+Enter");
  await says(/You approved Avon Steelworks Ltd · AS-2291 · 1917.60 \(corrected\).*Müller Beschläge/s);
  expect(await stored(reviews["number-in-role"])).toMatchObject({
    verdict: { value: { number: "AS-2291" } },
    history: [{ action: "correct", changes: [{ path: "/number", before: "207733", after: "AS-2291" }] }],
  });
});

test("where the model was unsure, values are located, and a pick brings its quote", async () => {
  const review = reviews["model-is-sure"];
  const { page, field, press, says, shown } = await signIn("reviewer", { review });
  await shown(".source mark").toEqual(["HS-8802", "PO-5188", "$", "1,200.00", "1,240.00"]);
  await says(/Cannot be approved/, RESULT);
  await page.locator(".source mark.disputed").click();
  await press("Pick in the document");
  await press("1,240.00");
  expect(await field("Evidence").inputValue()).toMatch(/^Invoice no.*Amount due \$1,240.00$/s);
  await says(/Still in doubt: Status/, RESULT);
  await field("Your reason").fill("Read it");
  await press("Approve the correction");
  await expect
    .poll(() => stored(review))
    .toMatchObject({ history: [{ result: "approved" }], verdict: { value: { total: "1240.00" } } });
});

test("line items are a table whose quotes follow, and each check stands by its field", async () => {
  const { field, press, says } = await signIn("reviewer", { review: reviews["tax-is-plausible"] });
  await field("Lines 2 sku").fill("PNL-2M");
  expect(await field("Lines 2 quote").inputValue()).toBe("PNL-2M Steel panel 2 m 6 148.00 888.00");
  await press("Undo my changes");
  await field("Lines 2 quantity").fill("");
  await field("Lines 2 quantity").pressSequentially("41.0");
  expect(await field("Lines 2 quantity").inputValue()).toBe("41.0");
  await says(/Expected: 512\.5/, "[id$='amount-notes']:not(:empty)");
  await press("Undo my changes");
  await press("Remove lines 1");
  await says(/^Lines 1: removed$/, ".decision .changes");
  await says(/Cannot be approved. Subtotal/, RESULT);
});

test("a duplicate stands beside the earlier claim, a call shows its conversation, and holds are settled", async () => {
  const { page, open, field, press, says, shown } = await signIn("reviewer", { review: reviews.duplicate });
  await says(/Po id\s+PO-5120\s+PO-5121\s+Total\s+1240.00\s+the same/);
  await says(/no duplicate/, RESULT);
  await open({ review: reviews["small-enough"] });
  await shown(".said-by-user mark").toEqual(["A-7313"]);
  await open({ review: reviews.balance });
  await says(/Holds in doubt.*\b50\b/s);
  await field("Your reason").fill("Topped up");
  await press("Approve");
  await says(/the gate refused/, ".decision .alert");
  await page.getByLabel("I have checked").check();
  await press("Approve");
  await expect.poll(async () => (await stored(reviews.balance)).status).toBe("approved");
});

test("typing outlasts slow and failing requests and a reload, and a slow check never shows as current", async () => {
  const review = await newBill();
  const { page, field, press, says } = await signIn("reviewer", { review });
  await field("Number").fill("FT-9001");
  await says(/nothing wrong/, RESULT);
  const { promise: released, resolve: release } = Promise.withResolvers();
  await page.route("**/check", (route) => released.then(() => route.continue()));
  await field("Total").fill("5");
  await field("Your reason").fill("Half a thought");
  await says(/Checking…/, RESULT);
  release();
  await says(/Cannot be approved/, RESULT);

  await field("Total").fill("1917.60");
  await page.route("**/v1/**", (route) => route.abort());
  await says(/may be out of date/);
  await press("Approve the correction");
  await says(/could not be reached/, ".decision .alert");
  await page.unrouteAll();
  await page.reload();
  expect([await field("Number").inputValue(), await field("Your reason").inputValue()]).toEqual([
    "FT-9001",
    "Half a thought",
  ]);
  await press("Approve the correction");
  await expect.poll(async () => (await stored(review)).status).toBe("approved");
});

test("of two people one decides, and the other keeps what they typed", async () => {
  const review = await newBill();
  const [slow, quick] = [await signIn("reviewer", { review }), await signIn("reviewer-2", { review })];
  await slow.field("Number").fill("FT-90");
  await slow.field("Your reason").fill("Nearly there");
  await quick.field("Your reason").fill("Not ours");
  await quick.press("Reject");
  await slow.says(/second-reviewer rejected it.*not sent.*Nearly there/s, RESULT);
  expect(await slow.field("Number").inputValue()).toBe("FT-90");
});

test("Ctrl+Enter approves only from the reason, and never what the rules block", async () => {
  const review = await newBill();
  const { page, field, press, says } = await signIn("reviewer", { review });
  await field("Your reason").fill("Ask first");
  await field("Number").focus();
  await press("Pick in the document");
  await page.keyboard.press("Control+Enter");
  await page.getByRole("button", { name: "Reject" }).press("Control+Enter");
  await field("Total").fill("5");
  await says(/Cannot be approved/, RESULT);
  await page.keyboard.press("Control+Enter");
  await page.keyboard.press("Control+Enter");
  await page.keyboard.type("!");
  expect([await field("Total").inputValue(), await field("Your reason").inputValue()]).toEqual(["5", "Ask first!"]);
  expect((await stored(review)).history).toEqual([]);
});

test("amounts and dates are read as people type them, and one with two readings is asked about", async () => {
  const { field, press, says } = await signIn("reviewer", { review: await newBill() });
  for (const [label, typed, read] of [
    ["Total", "£2,917.65", "2917.65"],
    ["Total", "3.917,65", "3917.65"],
    ["Date", "13 Dec 2026", "2026-12-13"],
    ["Date", "14/12/2026", "2026-12-14"],
  ]) {
    await field(label).fill(typed);
    await says(new RegExp(`→ ${read}`), ".decision .changes");
  }
  await field("Total").fill("1.500");
  await says(/Which do you mean/, "[data-path='/total'].value");
  await says(/Cannot be approved/, RESULT);
  await press("1500");
  expect(await field("Total").inputValue()).toBe("1500");
});
