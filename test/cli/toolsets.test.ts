import { expect, onTestFinished, test } from "vitest";
import { ROOT } from "../../scripts/lib/local-worker.ts";
import { example } from "../support/cases.ts";
import { run, scratchFolder } from "../support/processes.ts";

const CASES = `${ROOT}/contracts/cases/airline-agent.jsonl`;
const REFERENCES = ["--references", `${ROOT}/contracts/cases/references.json`];
const { messages } = example("airline-agent", "too late to cancel");

function assay(...args) {
  const files = { "chat.json": JSON.stringify({ model: "m", messages }), "call.json": '{"reservation_id": "INSURED"}' };
  return run(process.execPath, [`${ROOT}/dist/src/bin.js`, ...args], { cwd: scratchFolder(files, onTestFinished) });
}

test("check judges the last turn of a conversation, or one call with its confirmation", async () => {
  const check = (file, context, ...more) =>
    assay(
      "check",
      "airline-agent",
      file,
      "--context",
      JSON.stringify({ userId: "traveller-1", ...context }),
      ...REFERENCES,
      ...more,
    );
  expect(await check("chat.json")).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/BLOCK cancel_reservation call_1.*may-be-cancelled/s),
  });
  const call = (...more) => check("call.json", { asksUser: true }, "--tool", "cancel_reservation", ...more);
  const [, token] = /--confirmed (\w+)/.exec((await call()).stdout);
  expect((await call("--confirmed", token)).code).toBe(0);
});

test.each([
  [["replay", CASES, ...REFERENCES], /\d+ passed, 0 failed/],
  [["mutate", CASES, ...REFERENCES], /book_reservation\.payment_methods\[\]\.amount +times 100 +0\//],
  [["compare", CASES, CASES, ...REFERENCES], /cancel_reservation\.reservation_id.*NO REGRESSION/s],
  [["list", "airline-agent"], /Tool send_certificate.*one-certificate.*Unchecked: get_user_details/s],
  [["schema", "airline-agent", "--provider", "anthropic"], /^\{\n {2}"book_reservation": \{/],
])("%j", async (args, printed) => {
  expect(await assay(...args)).toMatchObject({ code: 0, stdout: expect.stringMatching(printed) });
});
