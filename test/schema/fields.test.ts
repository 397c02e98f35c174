import { alias, country, currency, date, decimal, identifier, instant, money, phone, unordered } from "assay-gate";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import * as z from "zod";
import { judgeBy } from "../support/verdicts.ts";

const FIELDS = {
  decimal: decimal(),
  money: money(),
  identifier: identifier(),
  currency: currency(),
  country: country(),
  phone: phone({ defaultCountry: "GB" }),
  date: date(),
  instant: instant(),
  alias: alias({ "Example Holdings Ltd": ["EHL", "Example Holdings"] }),
  unordered: unordered(z.array(identifier())),
};
const check = judgeBy({ schema: z.strictObject(FIELDS).partial() });

test.each([
  ["decimal", "100.00", "100"],
  ["decimal", 1e21, "1000000000000000000000"],
  ["decimal", "-0.0", "0"],
  ["money", "100.0", "100.00"],
  ["money", "0.125", "0.125"],
  ["identifier", " ｉｎｖ – 10\u200b42 ", "INV-1042"],
  ["currency", " eur", "EUR"],
  ["country", "deu", "DE"],
  ["country", "276", "DE"],
  ["phone", "020 7946 0018", "+442079460018"],
  ["alias", "example holdings, ltd.", "Example Holdings Ltd"],
  ["alias", "ehl", "Example Holdings Ltd"],
  ["unordered", ["b", "A"], ["A", "B"]],
  ["date", "2028-02-29", "2028-02-29"],
])("%s reads %j as %j, and that is still a PASS", (field, input, canonical) => {
  expect(check({ [field]: input })).toMatchObject({ decision: "PASS", value: { [field]: canonical } });
});

test.each([
  ["decimal", "1,000"],
  ["decimal", "0x10"],
  ["decimal", "1e101"],
  ["decimal", ""],
  ["identifier", " "],
  ["currency", "ABC"],
  ["country", "XX"],
  ["phone", "12"],
  ["phone", "+442079460018 ext. 5"],
  ["date", "2027-02-30"],
  ["instant", "2027-01-02T09:00:00"],
  ["instant", "2027-01-02T24:00:00Z"],
  ["alias", "Other Ltd"],
])("%s refuses %j", (field, input) => {
  expect(check({ [field]: input }).findings).toMatchObject([{ code: "INVALID_VALUE", path: `/${field}` }]);
});

test.each([
  ["JPY", "1500"],
  ["USD", "1500.00"],
  ["KWD", "1500.000"],
])("money in %s is written as %s", (code, text) => {
  expect(check({ currency: code, money: 1500 }).value.money).toBe(text);
});

test("canonical form is idempotent", async () => {
  const digits = fc.stringMatching(/^-?\d{1,20}(\.\d{1,20})?(e-?\d)?$/);
  const id = fc.oneof(
    fc.string({ unit: "binary", minLength: 1, maxLength: 8 }),
    fc.stringMatching(/^([a-zａ-ｚßǆ¨ –\d-]|\u0301){1,8}$/),
  );
  await fc.assert(
    fc.property(
      fc.record({
        decimal: digits,
        money: digits,
        identifier: id,
        unordered: fc.array(id, { maxLength: 4 }),
        phone: fc.stringMatching(/^020 7946 0\d{3}$/),
      }),
      (input) => {
        const { value } = check(input);
        fc.pre(value !== undefined);
        expect(check(value).value).toEqual(value);
      },
    ),
  );
});
