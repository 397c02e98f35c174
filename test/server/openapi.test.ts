import { Validator } from "@cfworker/json-schema";
import { Validator as SpecValidator } from "@seriousme/openapi-schema-validator";
import { expect, test } from "vitest";
import { casesOf } from "../support/cases.ts";
import { useGate } from "../support/gate.ts";

const gate = useGate();

test("the description is valid OpenAPI 3.1, and all its references resolve", async () => {
  const validator = new SpecValidator();
  expect(await validator.validate(await gate.get("/openapi.json", { key: null }))).toEqual({ valid: true });
  expect(validator.version).toBe("3.1");
  expect(() => validator.resolveRefs()).not.toThrow();
});

test.each([
  ["refund", "RefundV1"],
  ["triage", "TriageV1"],
  ["invoice", "InvoiceV1"],
])("real verdicts of %s fit its own types", async (contract, prefix) => {
  const { components, paths } = await gate.get("/openapi.json");
  const fits = (name, value) =>
    new Validator({ components, $ref: `#/components/schemas/${prefix}${name}` }).validate(value).valid;
  expect(paths[`/v1/contracts/${contract}@1/validate`].post.operationId).toBe(`validate${prefix}`);
  expect(fits("Request", casesOf(contract)[0].request)).toBe(true);
  expect(fits("Value", { wrong: 1 })).toBe(false);
  for (const { request } of casesOf(contract))
    expect(fits("Verdict", await gate.validate(contract, request))).toBe(true);
});

test("schemas are exported over HTTP", async () => {
  expect(await gate.get("/v1/contracts/pick/schema?provider=openai")).toMatchObject({ required: ["n", "note"] });
  expect(await gate.get("/v1/contracts/any-json/schema?provider=openai")).toMatchObject({
    status: 422,
    code: "SCHEMA_NOT_EXPRESSIBLE",
  });
});
