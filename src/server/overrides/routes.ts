import * as z from "zod";
import type { Contract } from "../../contract/contract.ts";
import { hasPath } from "../../contract/fields.ts";
import { isAuthorization } from "../../contract/rule.ts";
import { decimal } from "../../schema/fields.ts";
import { stringifyJson } from "../../values/json.ts";
import { parseJsonOrThrow } from "../../values/parse-json.ts";
import type { Path } from "../../values/path.ts";
import { parsePath } from "../../values/path.ts";
import { Problem } from "../../values/problem.ts";
import { DAY, endOf, isoTime, parseTime } from "../../values/time.ts";
import { param, type Route, route } from "../http/route.ts";
import { callSettings } from "./call-settings.ts";
import { canonicalAt } from "./canonical.ts";
import { type AuditedOverride, MAX_OVERRIDES } from "./settings.ts";

const MAX_LIFETIME_MS = 366 * DAY;

const scalar = z.union([z.string().max(200), z.number(), z.boolean(), z.null()]);
const common = {
  rule: z.string(),
  reason: z.string().trim().min(1).max(500),
  expires: z.string().describe("A date, or a time with its offset, within a year"),
};

const changeSchema = z.discriminatedUnion("action", [
  z.strictObject({ ...common, action: z.enum(["shadow", "enforce"]) }),
  z.strictObject({
    ...common,
    action: z.literal("exempt"),
    match: z.record(z.string(), scalar).describe("Paths, and the value that each must have"),
  }),
  z.strictObject({ ...common, action: z.literal("limit"), limit: decimal(), group: scalar.optional() }),
]);

const signature = { by: z.string(), at: z.string() };
const overrideSchema = z
  .object({
    id: z.string(),
    ...common,
    action: z.enum(["shadow", "enforce", "exempt", "limit"]),
    match: z.unknown().optional(),
    limit: z.string().optional(),
    group: z.unknown().optional(),
    active: z.boolean(),
    ...signature,
    ended: z.object({ ...signature, reason: z.string().optional() }).optional(),
  })
  .meta({ id: "Override" });

export type OverrideInfo = z.infer<typeof overrideSchema>;

function present(json: string): OverrideInfo {
  const { expiresMs, ...override } = parseJsonOrThrow(json) as unknown as AuditedOverride;
  return { ...override, expires: isoTime(expiresMs), active: !override.ended && expiresMs > Date.now() };
}

function mistakeIn(change: z.output<typeof changeSchema>, versions: Contract[]): string | undefined {
  const rules = versions.flatMap((contract) => contract.rules.filter(({ id }) => id === change.rule));
  if (rules.length === 0)
    return "The contract has no such rule. Response, parse, schema, balance and duplicate checks cannot be changed.";
  if (change.action !== "enforce" && rules.some(isAuthorization))
    return "An authorization cannot be shadowed or exempted.";
  if (change.action === "limit" && !rules.some(({ learns }) => learns))
    return "Only a rule made with `usual` has a limit.";
  if (change.action === "limit" && change.limit.isNegative()) return "A limit cannot be negative.";
  if (change.action !== "exempt") return undefined;
  const paths = Object.keys(change.match).map(parsePath);
  if (paths.length === 0 || paths.length > 20)
    return "An exemption matches 1 to 20 fields. To lift a rule for all outputs, move it to shadow.";
  const unknown = paths.find(
    (path) => !["value", "context"].includes(path.root) || !versions.some((contract) => hasPath(contract, path)),
  );
  return unknown && `${JSON.stringify(unknown.text)} is not a field of the output or the context.`;
}

/** The change with its values as rules see them. */
function inCanonicalForm(change: z.output<typeof changeSchema>, versions: Contract[]): z.output<typeof changeSchema> {
  const canonical = (path: Path, given: unknown): z.output<typeof scalar> =>
    canonicalAt(versions, path, given) as z.output<typeof scalar>;
  if (change.action === "exempt") {
    const entries = Object.entries(change.match).map(([text, given]) => [text, canonical(parsePath(text), given)]);
    return { ...change, match: Object.fromEntries(entries) };
  }
  if (change.action !== "limit" || change.group === undefined) return change;
  const per = versions.flatMap(({ rules }) => rules.find(({ id }) => id === change.rule)?.learns?.per ?? []);
  if (!per[0]) throw new Problem("INVALID_REQUEST", "The rule has no `per`, so it has no groups.");
  return { ...change, group: canonical(per[0], change.group) };
}

const path = "/v1/contracts/{name}/overrides";

export const overrideRoutes: Route[] = [
  route(
    {
      id: "listOverrides",
      method: "GET",
      path,
      summary: "The audit trail of rule changes, newest first",
      roles: ["reviewer"],
      response: z.object({ overrides: z.array(overrideSchema) }),
    },
    async (call) => ({ overrides: (await callSettings(call, (settings) => settings.audit())).map(present) }),
  ),
  route(
    {
      id: "addOverride",
      method: "POST",
      path,
      summary: "Shadow, enforce, exempt from or set the limit of a rule",
      roles: [],
      body: changeSchema,
      response: overrideSchema,
    },
    async (call) => {
      const now = Date.now();
      const time = parseTime(call.body.expires);
      const expiresMs = time ? endOf(time) : 0;
      if (expiresMs <= now || expiresMs > now + MAX_LIFETIME_MS) {
        throw new Problem("INVALID_REQUEST", "`expires` must be a date or a time within the next year.");
      }
      const versions = call.runtime.catalog.versionsOf(param(call, "name"));
      const mistake = mistakeIn(call.body, versions);
      if (mistake) throw new Problem("INVALID_REQUEST", mistake);
      const { expires: _read, ...change } = inCanonicalForm(call.body, versions);
      const json = stringifyJson({
        id: crypto.randomUUID(),
        ...change,
        expiresMs,
        by: call.caller.name,
        at: isoTime(now),
      });
      const standing = await callSettings(call, (settings) => settings.add(json));
      if (standing) return present(standing);
      throw new Problem("CONFLICT", `The contract is at the limit of ${MAX_OVERRIDES} active overrides.`);
    },
  ),
  route(
    {
      id: "endOverride",
      method: "DELETE",
      path: `${path}/{id}`,
      summary: "End an override early",
      roles: [],
      query: z.strictObject({ reason: common.reason.optional() }),
      response: overrideSchema,
    },
    async (call) => {
      const json = await callSettings(call, (settings) =>
        settings.end(param(call, "id"), { by: call.caller.name, at: isoTime(Date.now()), reason: call.query.reason }),
      );
      if (json) return present(json);
      throw new Problem("NOT_FOUND", "There is no override with this id.");
    },
  ),
];
