import * as z from "zod";
import { type Parameter, readParameter } from "../../contract/parameters.ts";
import { contractsIn } from "../../contract/toolset.ts";
import type { Controls } from "../../engine/checks/controls.ts";
import { presentValue } from "../../engine/verdict/present.ts";
import { getKey, stringifyJson } from "../../values/json.ts";
import { parseJsonOrThrow } from "../../values/parse-json.ts";
import { Problem } from "../../values/problem.ts";
import { isoTime } from "../../values/time.ts";
import { type Call, param, type Route, route, servedOf } from "../http/route.ts";
import { callSettings } from "../overrides/call-settings.ts";
import { previewChange, previewSchema } from "./preview.ts";

/** Every request of the contract carries the values in memory. */
const MAX_VALUE_BYTES = 64 * 1024;

const changeSchema = z
  .object({
    id: z.string().describe("What a verdict's `contract.parameters` names"),
    parameter: z.string(),
    value: z.unknown().optional().describe("Left out where the default was restored"),
    reason: z.string(),
    by: z.string(),
    at: z.string(),
  })
  .meta({ id: "ParameterChange" });

const parametersSchema = z.object({
  parameters: z.array(
    z.object({
      name: z.string(),
      description: z.string().optional(),
      schema: z.record(z.string(), z.unknown()),
      default: z.unknown(),
      value: z.unknown(),
      change: z.string().optional().describe("The id of the change that set it"),
      fault: z.string().optional().describe("Why its value no longer fits. Rules that read it escalate"),
    }),
  ),
  changes: z.array(changeSchema).describe("Newest first"),
});

export type ParameterList = z.infer<typeof parametersSchema>;
export type AuditedChange = z.infer<typeof changeSchema>;

const newValueSchema = z.strictObject({
  value: z.unknown().optional(),
  reset: z.literal(true).optional().describe("In place of `value`: go back to the default"),
});

/** Every version and tool that has the parameter shares its value. */
function declarationsOf(call: Call): Parameter[] {
  const name = param(call, "parameter");
  const versions = call.runtime.catalog.versionsOf(param(call, "name"));
  const declared = versions.flatMap(({ parameters }) => (getKey(parameters, name) as Parameter | undefined) ?? []);
  if (declared.length > 0) return declared;
  const known = [...new Set(versions.flatMap(({ parameters }) => Object.keys(parameters)))].join(", ") || "none";
  throw new Problem(
    "NOT_FOUND",
    `The contract has no parameter ${JSON.stringify(name.slice(0, 100))}. Known: ${known}.`,
  );
}

/** Undefined stands for the default. */
function checkedValue(call: Call, { value, reset }: z.output<typeof newValueSchema>): unknown {
  const declarations = declarationsOf(call);
  if ((value === undefined) === (reset === undefined))
    throw new Problem("INVALID_REQUEST", "Send exactly one of `value` and `reset`.");
  if (reset) return undefined;
  if (Buffer.byteLength(stringifyJson(value)) > MAX_VALUE_BYTES)
    throw new Problem("TOO_LARGE", "The value is past the limit of 64 KiB.");
  for (const declaration of declarations) {
    const read = readParameter(declaration, value);
    if ("fault" in read) throw new Problem("INVALID_REQUEST", `The value does not fit the parameter. ${read.fault}`);
  }
  return value;
}

async function currentControls(call: Call): Promise<Controls> {
  return parseJsonOrThrow(await callSettings(call, (settings) => settings.controls())) as unknown as Controls;
}

async function listParameters(call: Call): Promise<ParameterList> {
  const [controls, changes] = await Promise.all([
    currentControls(call),
    callSettings(call, (settings) => settings.parameterChanges()),
  ]);
  const declared = new Map(contractsIn(servedOf(call)).flatMap(({ parameters }) => Object.entries(parameters)));
  const parameters = [...declared].map(([name, declaration]) => {
    const { description, schema, defaultValue } = declaration;
    const change = new Map(Object.entries(controls.parameters ?? {})).get(name);
    const read = change ? readParameter(declaration, change.value) : { value: defaultValue };
    return {
      name,
      description,
      schema: z.toJSONSchema(schema, { io: "input", unrepresentable: "any" }),
      default: presentValue(defaultValue, []),
      value: "fault" in read ? change?.value : presentValue(read.value, []),
      change: change?.id,
      fault: "fault" in read ? read.fault : undefined,
    };
  });
  return { parameters, changes: changes.map((json) => parseJsonOrThrow(json) as AuditedChange) };
}

const path = "/v1/contracts/{name}/parameters";

export const parameterRoutes: Route[] = [
  route(
    {
      id: "listParameters",
      method: "GET",
      path,
      summary: "Parameters, their values, and who changed them",
      roles: ["reviewer"],
      response: parametersSchema,
    },
    listParameters,
  ),
  route(
    {
      id: "setParameter",
      method: "PUT",
      path: `${path}/{parameter}`,
      summary: "Change a parameter for this tenant",
      roles: [],
      body: newValueSchema.extend({ reason: z.string().trim().min(1).max(500) }),
      response: changeSchema,
    },
    async (call) => {
      const parameter = param(call, "parameter");
      const value = checkedValue(call, call.body);
      const change = {
        id: crypto.randomUUID(),
        parameter,
        value,
        reason: call.body.reason,
        by: call.caller.name,
        at: isoTime(Date.now()),
      };
      return parseJsonOrThrow(
        await callSettings(call, (settings) => settings.setParameter(stringifyJson(change))),
      ) as AuditedChange;
    },
  ),
  route(
    {
      id: "previewParameter",
      method: "POST",
      path: `${path}/{parameter}/preview`,
      summary: "Show which recorded verdicts a change would flip",
      roles: ["reviewer"],
      body: newValueSchema.extend({
        limit: z.int().min(1).max(10_000).default(1_000).describe("How many of the latest entries to read"),
      }),
      response: previewSchema,
    },
    async (call) => {
      const served = servedOf(call);
      const value = checkedValue(call, call.body);
      if (!contractsIn(served).some(({ keeping }) => keeping?.keepsRequests && !keeping.isRedacted))
        throw new Problem(
          "CONFLICT",
          "The contract keeps no requests to judge again. That needs `record: { requests: true }`, and no private fields.",
        );
      const before = await currentControls(call);
      const parameter = param(call, "parameter");
      const { [parameter]: _replaced, ...others } = before.parameters ?? {};
      const after = {
        ...before,
        parameters: value === undefined ? others : { ...others, [parameter]: { id: "preview", value } },
      };
      return previewChange(call, served, [before, after], call.body.limit);
    },
  ),
];
