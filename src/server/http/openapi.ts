import * as z from "zod";
import type { Catalog } from "../../contract/catalog.ts";
import { versionedName } from "../../contract/catalog.ts";
import type { Contract } from "../../contract/contract.ts";
import type { Served, Toolset } from "../../contract/toolset.ts";
import { isToolset } from "../../contract/toolset.ts";
import { type SchemaNode, Shape } from "../../schema/shape.ts";
import { isObject, mapChildren } from "../../values/json.ts";
import { copyJson } from "../../values/pointer.ts";
import { VERSION } from "../../values/version.ts";
import { problemSchema } from "./problem-schema.ts";
import type { Route } from "./route.ts";

const COMPONENTS = "#/components/schemas/";
const ref = (name: string): SchemaNode => ({ $ref: COMPONENTS + name });
const pascal = (text: string): string =>
  text.replace(/(?:^|[^a-z\d]+)([a-z\d])/gi, (_, letter: string) => letter.toUpperCase());

type Components = Record<string, SchemaNode>;

/** Moves a schema's definitions among the components, under names that start with `prefix`. */
function hoist(schema: SchemaNode, components: Components, prefix = ""): SchemaNode {
  const relink = (value: unknown): unknown =>
    mapChildren(value, (child, key) =>
      key === "$ref" && typeof child === "string"
        ? child.replace(/^#(?:\/(?:\$defs|definitions)\/)?/, COMPONENTS + prefix)
        : relink(child),
    );
  const { $schema: _dialect, $id: _id, $defs, definitions, ...rest } = relink(schema) as SchemaNode;
  for (const [name, definition] of Object.entries({ ...($defs as Components), ...(definitions as Components) }))
    components[prefix + name] = definition;
  return rest;
}

/** Decimals are strings in a verdict, and generated clients should send them as strings too. */
function withDecimalText(value: unknown): unknown {
  const copy = mapChildren(value, withDecimalText);
  if (!isObject(copy) || (copy.format !== "decimal" && copy.format !== "money")) return copy;
  return { ...copy, type: [copy.type].flat().includes("null") ? ["string", "null"] : "string", format: "decimal" };
}

function valueSchema({ schema, private: hidden }: Contract): SchemaNode {
  const copy = copyJson(schema.json) as SchemaNode;
  for (const { steps } of hidden) {
    const key = steps.at(-1);
    for (const node of typeof key === "string" ? Shape.of(copy).at(steps.slice(0, -1)).nodes : []) {
      if (isObject(node.properties)) delete node.properties[key as string];
      if (Array.isArray(node.required)) node.required = node.required.filter((name) => name !== key);
    }
  }
  return copy;
}

/** Adds a contract's own types, and gives what they change in a request and in a verdict. */
function addTypes(
  contract: Contract,
  prefix: string,
  components: Components,
): { request: Components; verdict: Components } {
  const add = (name: string, schema: SchemaNode): SchemaNode => {
    components[prefix + name] = hoist(withDecimalText(schema) as SchemaNode, components, prefix + name);
    return ref(prefix + name);
  };
  const context = contract.context?.json;
  const withLocale =
    context && isObject(context.properties)
      ? { ...context, properties: { locale: { type: "string" }, ...context.properties } }
      : context;
  return {
    request: {
      output: { anyOf: [{ type: "string" }, add("Output", contract.schema.json)] },
      ...(withLocale && { context: add("Context", withLocale) }),
    },
    verdict: { value: add("Value", valueSchema(contract)) },
  };
}

function extend(components: Components, base: string, name: string, properties: object): SchemaNode {
  const inherited = components[base]?.properties as object;
  components[name] = { ...components[base], properties: { ...inherited, ...properties } };
  return ref(name);
}

/** The same for a toolset, whose calls each have their tool's type. */
function addToolTypes({ tools }: Toolset, prefix: string, components: Components): ReturnType<typeof addTypes> {
  const calls = [...tools].map(([tool, contract]) => {
    const own = prefix + pascal(tool);
    const { verdict } = addTypes(contract, own, components);
    return extend(components, "CallVerdict", `${own}Verdict`, { ...verdict, tool: { type: "string", const: tool } });
  });
  return { request: {}, verdict: { calls: { type: "array", items: { anyOf: [...calls, ref("CallVerdict")] } } } };
}

/** Adds the request and verdict types of what is served, and gives a function that swaps them into an operation. */
function addServed(served: Served, components: Components): (operation: unknown) => unknown {
  const prefix = `${pascal(served.name)}V${served.version}`;
  const types = isToolset(served) ? addToolTypes(served, prefix, components) : addTypes(served, prefix, components);
  extend(components, "ValidationRequest", `${prefix}Request`, types.request);
  extend(components, "Verdict", `${prefix}Verdict`, types.verdict);

  const renamed = new Map([
    [`${COMPONENTS}ValidationRequest`, `${COMPONENTS}${prefix}Request`],
    [`${COMPONENTS}Verdict`, `${COMPONENTS}${prefix}Verdict`],
  ]);
  const swap = (value: unknown): unknown =>
    mapChildren(value, (child, key) =>
      key === "operationId" ? `${child}${prefix}` : (renamed.get(child as string) ?? swap(child)),
    );
  return swap;
}

function operationOf(route: Route, components: Components): SchemaNode & { parameters: SchemaNode[] } {
  const convert = (schema: z.ZodType, io: "input" | "output"): SchemaNode => {
    // Wrapped, so that a schema with an id becomes a component even where it is the root.
    const json = z.toJSONSchema(z.array(schema), {
      io,
      unrepresentable: "any",
      // A later release may add fields to an answer, and a generated client must not refuse them.
      override({ jsonSchema }) {
        if (io === "output" && jsonSchema.additionalProperties === false) delete jsonSchema.additionalProperties;
        // Generators take a bare integer for 32 bits, which cannot hold a time.
        if (jsonSchema.type === "integer" && (jsonSchema.maximum ?? 0) >= 2 ** 31) jsonSchema.format = "int64";
      },
    });
    return hoist(json, components).items as SchemaNode;
  };
  const query = route.query && (convert(route.query, "input").properties as Components);
  const parameters: SchemaNode[] = [
    ...[...route.path.matchAll(/\{(\w+)\}/g)].map(([, name]) => ({
      name,
      in: "path",
      required: true,
      schema: { type: "string" },
    })),
    ...Object.entries(query ?? {}).map(([name, schema]) => ({ name, in: "query", schema })),
    ...(route.id.startsWith("validate") ? [{ name: "Assay-First-Try", in: "header", schema: { const: "true" } }] : []),
    ...(route.id === "validate"
      ? [{ name: "Idempotency-Key", in: "header", schema: { type: "string", maxLength: 255 } }]
      : []),
  ];
  const { response, bodies = {} } = route;
  const byStatus = Object.entries(bodies).map(([status, schema]) => {
    const events = status === "200" && { "text/event-stream": { schema: { type: "string" } } };
    const content = { "application/json": { schema: convert(schema, "output") }, ...events };
    return [status, { description: schema.description, content }];
  });
  return {
    operationId: route.id,
    summary: route.summary,
    description: `Roles: ${[...route.roles, "admin"].join(", ")}.`,
    security: [{ [route.keyHeader ? "proxyKey" : "bearer"]: [] }],
    parameters,
    requestBody: route.body && {
      required: true,
      content: { "application/json": { schema: convert(route.body, "input") } },
    },
    responses: {
      200: {
        description: "The answer",
        content:
          typeof response === "string"
            ? { [response]: { schema: { type: "string" } } }
            : { "application/json": { schema: convert(response, "output") } },
      },
      ...Object.fromEntries(byStatus),
      default: {
        description: "A fault of the request or the service",
        content: { "application/problem+json": { schema: convert(problemSchema, "output") } },
      },
    },
  };
}

/** OpenAPI 3.1, from the schemas that the routes check with. Each contract also gets typed validate routes. */
export function describeApi(routes: Route[], catalog: Catalog): object {
  const schemas: Components = {};
  const paths: Record<string, Record<string, unknown>> = {};
  const operations = routes.map((route) => ({ route, operation: operationOf(route, schemas) }));
  for (const { route, operation } of operations)
    paths[route.path] = { ...paths[route.path], [route.method.toLowerCase()]: operation };
  for (const served of catalog.served) {
    const swap = addServed(served, schemas);
    for (const { route, operation } of operations.filter((each) => each.route.id.startsWith("validate"))) {
      paths[route.path.replace("{name}", versionedName(served))] = {
        post: swap({ ...operation, parameters: operation.parameters.slice(1) }),
      };
    }
  }
  const securitySchemes = {
    bearer: { type: "http", scheme: "bearer" },
    proxyKey: { type: "apiKey", in: "header", name: "Assay-Key" },
  };
  return {
    openapi: "3.1.0",
    info: { title: "Assay", version: VERSION },
    servers: [{ url: "." }],
    paths,
    components: { schemas, securitySchemes },
  };
}
