import { chromium } from "playwright-core";
import { afterAll, afterEach, beforeAll, expect } from "vitest";
import { findBrowser } from "../../scripts/lib/browser.ts";

export const MARKUP = '<img src=x onerror="document.title=1"><b>bold</b>';

/** Gives a function that opens a tab and signs in. No tab may throw, or reach anything but the gate. */
export function useBrowser(gate) {
  const problems = [];
  const running = {};
  beforeAll(async () => {
    running.browser = await chromium.launch({
      executablePath: findBrowser(),
      args: ["--disable-gpu", "--disable-quic"],
    });
  });
  afterEach(async () => {
    await Promise.all(running.browser.contexts().map((context) => context.close()));
    expect(problems.splice(0)).toEqual([]);
  });
  afterAll(() => running.browser?.close());

  return async (key, place = {}, settings = {}) => {
    const context = await running.browser.newContext({ viewport: { width: 1280, height: 800 }, ...settings });
    const page = await context.newPage();
    page.on("pageerror", (error) => problems.push(error.message));
    page.on("request", (request) => request.url().startsWith(gate.url) || problems.push(request.url()));
    page.on("console", (line) => /Content.Security.Policy/.test(line.text()) && problems.push(line.text()));
    const tab = {
      page,
      open: (to) => page.goto(`${gate.url}/dashboard#${new URLSearchParams({ window: "15m", ...to })}`),
      field: (label) => page.getByLabel(label, { exact: true }),
      press: (name, within = page) => within.getByRole("button", { name, exact: true }).click(),
      follow: (name) => page.getByRole("link", { name }).first().click(),
      shown: (selector) => expect.poll(() => page.locator(selector).allInnerTexts()),
      says: (pattern, selector = "main") => expect.poll(() => page.locator(selector).innerText()).toMatch(pattern),
      // Set SCREENSHOTS to a folder to look at the pages.
      screenshot: (name) =>
        process.env.SCREENSHOTS && page.screenshot({ path: `${process.env.SCREENSHOTS}/${name}.png` }),
    };
    await tab.open(place);
    await tab.field("API key").fill(key);
    await page.keyboard.press("Enter");
    await page.locator("nav, .alert").first().waitFor();
    return tab;
  };
}
