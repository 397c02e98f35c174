import type { Context } from "hono";
import type * as z from "zod";
import type { Served } from "../../contract/toolset.ts";
import { parseWith } from "../../engine/request/request.ts";
import { LIMITS } from "../../values/limits.ts";
import { Problem } from "../../values/problem.ts";
import type { Access } from "../platform/env.ts";
import type { Runtime } from "../runtime.ts";
import { readJson } from "./body.ts";
import type { KeyEntry, KeyRole } from "./keys.ts";

/** One authenticated request. */
export interface Call {
  c: Context;
  runtime: Runtime;
  access: Access;
  caller: KeyEntry;
}

export interface Route {
  /** The OpenAPI operation id. */
  id: string;
  method: "GET" | "POST" | "PUT" | "DELETE";
  /** With OpenAPI's `{parameters}`. */
  path: string;
  summary: string;
  /** Who may call it, beside admins. */
  roles: readonly KeyRole[];
  /** Where the key is, for routes whose `Authorization` belongs to someone else. */
  keyHeader?: string;
  query?: z.ZodObject;
  body?: z.ZodType;
  /** A schema of JSON, or the media type of anything else. */
  response: z.ZodType | string;
  /** For a route whose `Response` is JSON or a stream of events: that JSON, by status. */
  bodies?: Record<number, z.ZodType>;
  /** Gives a `Response`, or a value to send as JSON. */
  handle(call: Call): unknown;
}

export const EVERYONE: readonly KeyRole[] = ["caller", "reviewer"];

type Checked<Query, Body> = Call & { query: z.output<Query>; body: z.output<Body> };

function queryOf({ c }: Call): object {
  const repeated = Object.entries(c.req.queries()).find(([, values = []]) => values.length > 1);
  if (repeated)
    throw new Problem("INVALID_REQUEST", `The query gives ${JSON.stringify(repeated[0].slice(0, 50))} twice.`);
  return c.req.query();
}

/** A route whose handler gets its query and body already checked, and whose answer is held to its schema by the compiler. */
export function route<Query extends z.ZodObject, Body extends z.ZodType, Answer extends z.ZodType | string>(
  definition: Omit<Route, "query" | "body" | "response" | "handle"> & {
    query?: Query;
    body?: Body;
    response: Answer;
    maxBytes?: number;
  },
  handle: (call: Checked<Query, Body>) => Promise<Answer extends z.ZodType ? z.output<Answer> : Response>,
): Route {
  const { query, body, maxBytes = LIMITS.requestBytes } = definition;
  return {
    ...definition,
    async handle(call) {
      const checked = {
        query: query && parseWith(query, queryOf(call), "query"),
        body: body && parseWith(body, await readJson(call.c, maxBytes)),
      };
      return handle({ ...call, ...checked } as Checked<Query, Body>);
    },
  };
}

export function param({ c }: Call, name: string): string {
  return c.req.param(name) ?? "";
}

export function servedOf(call: Call): Served {
  return call.runtime.catalog.find(param(call, "name"));
}

/** For what no verdict waits on, and may take an object longer: reports, searches and erasure. */
export const patiently = ({ access }: Call): Access => ({ ...access, timeoutMs: 4 * access.timeoutMs });
