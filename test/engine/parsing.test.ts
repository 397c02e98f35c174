import { judge, stringifyJson } from "assay-gate";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import anyJson from "../../contracts/any-json.ts";
import { chat, codes, judgeBy } from "../support/verdicts.ts";

const check = (output) => judge(anyJson, { output });
const fence = (text) => `\`\`\`json\n${text}\n\`\`\``;

test.each([
  [fence('{"a":1}'), ["code fence"]],
  ['```\r\n{"a":1}\r\n```', ["code fence"]],
  ['<think>maybe {"a":2} or {"a"</think>\n{"a":1}', ["think block"]],
  ['so {"a":2} is out</think>{"a":1}', ["think block"]],
  [`<thinking>hm</thinking>${fence('{"a":1}')}`, ["think block", "code fence"]],
  ['See [the docs](http://x) and {name}: {"a":1}. Done', ["prose"]],
  [`Here:\n${fence('{"a":1}')}\nBye`, ["code fence", "prose"]],
])("unwraps %j", (text, wrappers) => {
  const verdict = check(text);
  expect(verdict).toMatchObject({ decision: "REPAIR", value: { a: 1 } });
  expect(verdict.repairs.map(({ before }) => before)).toEqual(wrappers.map((wrapper) => `JSON with ${wrapper}`));
});

test.each([
  ['```json\n{"a":1}', "CUT_OFF"],
  ['{"a":1}\n{"a"', "CUT_OFF"],
  ['{"a":"</think>[1]', "CUT_OFF"],
  ['{"a":1}}', "INVALID_JSON"],
  ['"rows": {"a":1}', "INVALID_JSON"],
  ['{"a":1}, "b": 2', "INVALID_JSON"],
  ["{'a': 1}", "INVALID_JSON"],
  ['{"a":1,}', "INVALID_JSON"],
  ['{"a":1} {"a":1}', "SEVERAL_VALUES"],
  [`${fence("[1]")}\n${fence("[2]")}`, "SEVERAL_VALUES"],
  ["The sky is blue [1].", "NO_JSON"],
  ['<think>{"a":1}</think>', "NO_JSON"],
  [fence('{"a":1,"a":2}'), "DUPLICATE_KEY"],
  [" \n", "NO_ANSWER"],
  ["42", "INVALID_TYPE"],
  [{ a: Number.NaN }, "INVALID_JSON"],
  [{ a: 1e200 }, "NUMBER_TOO_LARGE"],
])("blocks %j as %s", (output, code) => {
  expect(codes(check(output))).toEqual([code]);
});

test("a byte-order mark and blank lines change nothing", () => {
  expect(check('\ufeff\r\n{"a":1}\r\n\r\n')).toMatchObject({ decision: "PASS", value: { a: 1 } });
});

test("prose is only unwrapped where the contract allows it", () => {
  const strict = judgeBy({ schema: { type: "object" } });
  expect(codes(strict('Here: {"a":1}'))).toEqual(["PROSE"]);
  expect(strict(fence('{"a":1}')).decision).toBe("REPAIR");
});

test("with no stop signal, only a bare and whole answer passes", () => {
  const unsignalled = (text) => judge(anyJson, { response: chat(text, null) });
  expect(unsignalled('{"a":1}')).toMatchObject({ decision: "PASS", state: "unknown" });
  for (const text of [fence('{"a":1}'), 'First {"a":1}, and', '{"a":'])
    expect(codes(unsignalled(text))).toEqual(["INCOMPLETE"]);
});

const leaf = fc.oneof(
  fc.integer(),
  fc.boolean(),
  fc.string(),
  fc.constantFrom("```", "</think>", "<think>", '"', "\\", "{", "]", null),
);
const { container } = fc.letrec((tie) => ({
  container: fc.oneof(
    fc.array(tie("value"), { maxLength: 3 }),
    fc.dictionary(fc.string(), tie("value"), { maxKeys: 3 }),
  ),
  value: fc.oneof({ maxDepth: 3 }, leaf, tie("container")),
}));

test("valid JSON is never altered, bare or wrapped", async () => {
  await fc.assert(
    fc.property(container, (value) => {
      const text = JSON.stringify(value);
      expect(check(text).decision).toBe("PASS");
      for (const output of [text, fence(text), `<think>x</think>${text}`, `Result:\n${text}\nThanks`])
        expect(stringifyJson(check(output).value)).toBe(text);
    }),
  );
});

test("no cut-off text is accepted", async () => {
  await fc.assert(
    fc.property(container, fc.constantFrom("", "Here: ", "```json\n"), (value, lead) => {
      const text = JSON.stringify(value);
      for (let end = 0; end < text.length; end++) expect(check(lead + text.slice(0, end)).decision).toBe("BLOCK");
    }),
  );
});

test("whatever is accepted from any text stands in that text", async () => {
  const pieces = fc.constantFrom(
    "{",
    "}",
    "[",
    "]",
    '"',
    ":",
    ",",
    "1",
    '"a"',
    "```",
    "\n",
    "<think>",
    "</think>",
    "x",
    "\\",
  );
  const noise = fc.array(pieces, { maxLength: 14, size: "max" }).map((parts) => parts.join(""));
  // Noise alone is next to never accepted. JSON with one piece too many often is, or tempts a repair.
  const nearJson = fc
    .tuple(fc.constantFrom("[1]", '{"a":1}', '{"a":[1,"a"]}'), fc.nat(13), pieces)
    .map(([json, at, piece]) => json.slice(0, at) + piece + json.slice(at));
  await fc.assert(
    fc.property(noise, nearJson, (first, second) => {
      for (const text of [first, second]) {
        const { value, decision } = check(text);
        if (decision !== "BLOCK") expect(text.replaceAll("\n", "")).toContain(stringifyJson(value));
      }
    }),
  );
});
