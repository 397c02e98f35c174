import * as fc from "fast-check";
import { expect, test } from "vitest";
import { canonicalJson, ExactNumber, stringifyJson } from "../../src/values/json.ts";
import { parseJson, parseJsonOrThrow } from "../../src/values/parse-json.ts";

function flawsIn(text) {
  const flaws = [];
  parseJson(text, (code, steps) => flaws.push(`${code} /${steps.join("/")}`));
  return flaws;
}

test.each(["9007199254740993", "-0.1234567890123456789", "1.00000000000000001e50", `1${"0".repeat(98)}1`])(
  "keeps every digit of %s",
  (digits) => {
    const text = `{"a":[1,{"b":${digits}}],"c":"${digits}"}`;
    expect(stringifyJson(parseJsonOrThrow(text))).toBe(text);
  },
);

test("a number that a float holds stays a number", () => {
  expect(parseJsonOrThrow("[0.30000000000000004, 1e3, 19.90]")).toEqual([0.30000000000000004, 1000, 19.9]);
});

test("JSON.stringify refuses to round a long number", () => {
  expect(() => JSON.stringify([new ExactNumber("9007199254740993")])).toThrow(/stringifyJson/);
});

test.each([
  ['{"a":1,"a":1}', ["DUPLICATE_KEY /a"]],
  ['{"a":1,"\\u0061":2}', ["DUPLICATE_KEY /a"]],
  ['[{},{"x":{"k":[],"k":{"n":9007199254740993}}}]', ["DUPLICATE_KEY /1/x/k"]],
  ['{"a":{"length":9007199254740993},"a":[]}', ["DUPLICATE_KEY /a"]],
  ['{"a":"\\\\","b":"\\":","c":{"a":1}}', []],
  ["[1e101]", ["NUMBER_TOO_LARGE /0"]],
  ["[1e-101]", ["NUMBER_TOO_LARGE /0"]],
  [`[${"9".repeat(101)}]`, ["NUMBER_TOO_LARGE /0"]],
  [`${"[".repeat(64)}${"]".repeat(64)}`, []],
  [`${"[".repeat(100_000)}${"]".repeat(100_000)}`, [`TOO_DEEP ${"/0".repeat(64)}`]],
])("reports the flaws of text %#", (text, flaws) => {
  expect(flawsIn(text)).toEqual(flaws);
});

test("__proto__ is an ordinary key", () => {
  const text = '{"__proto__":{"__proto__":9007199254740993}}';
  expect(stringifyJson(parseJsonOrThrow(text))).toBe(text);
});

const smallJson = fc.jsonValue().filter((value) => !/e[+-]\d{3}/.test(JSON.stringify(value)));

test("any JSON is read as the native parser reads it, also beside a long number", async () => {
  await fc.assert(
    fc.property(smallJson, fc.constantFrom(0, 2), (value, indent) => {
      const text = JSON.stringify(value, null, indent);
      expect(parseJsonOrThrow(text)).toEqual(JSON.parse(text));
      expect(stringifyJson(parseJsonOrThrow(`[${text},9007199254740993]`))).toBe(
        `[${JSON.stringify(value)},9007199254740993]`,
      );
    }),
  );
});

test("a repeated key is found beside any value", async () => {
  await fc.assert(
    fc.property(smallJson, smallJson, fc.string(), (first, second, key) => {
      const [name, a, b] = [key, first, second].map((each) => JSON.stringify(each));
      expect(flawsIn(`{${name}:${a},${name}:${b}}`)).toEqual([`DUPLICATE_KEY /${key}`]);
    }),
  );
});

test("canonical text ignores the order of keys", () => {
  expect(canonicalJson({ b: 1, a: { d: null, c: [2] } })).toBe('{"a":{"c":[2],"d":null},"b":1}');
});
