import { type Context, Hono } from "hono";
import { Problem } from "../values/problem.ts";
import { VERSION } from "../values/version.ts";
import { claimRoutes } from "./claims/routes.ts";
import { contractRoutes } from "./contracts/routes.ts";
import { erasureRoutes } from "./erasure/routes.ts";
import { eventRoutes } from "./events/routes.ts";
import { gatewayRoutes } from "./gateway/routes.ts";
import { jsonResponse, problemResponse } from "./http/body.ts";
import type { KeyEntry } from "./http/keys.ts";
import { authenticate } from "./http/keys.ts";
import { describeApi } from "./http/openapi.ts";
import type { Route } from "./http/route.ts";
import { UpstreamRefusal } from "./http/upstream-refusal.ts";
import { overrideRoutes } from "./overrides/routes.ts";
import { parameterRoutes } from "./parameters/routes.ts";
import { logFault } from "./platform/call.ts";
import type { Env } from "./platform/env.ts";
import { proxyRoutes } from "./proxy/routes.ts";
import { recordRoutes } from "./record/routes.ts";
import { referenceRoutes } from "./references/routes.ts";
import { reviewRoutes } from "./reviews/routes.ts";
import type { Runtime } from "./runtime.ts";
import { insightRoutes } from "./statistics/routes.ts";
import { validateRoutes } from "./validate/routes.ts";
import { webhookRoutes } from "./webhooks/routes.ts";

const ROUTES = [
  validateRoutes,
  referenceRoutes,
  claimRoutes,
  reviewRoutes,
  contractRoutes,
  insightRoutes,
  overrideRoutes,
  parameterRoutes,
  recordRoutes,
  erasureRoutes,
  webhookRoutes,
  eventRoutes,
  proxyRoutes,
  gatewayRoutes,
].flat();

export function createApp(runtime: Runtime): Hono<{ Bindings: Env }> {
  const app = new Hono<{ Bindings: Env }>();
  // No middleware and no `onError`: each handler is whole, so the app behaves the same mounted in another.
  for (const route of ROUTES)
    app.on(route.method, route.path.replace(/\{(\w+)\}/g, ":$1"), (c) => answer(route, c, runtime));
  app.get("/health", () => jsonResponse({ status: "ok", version: VERSION }));
  let description: string | undefined;
  app.get("/openapi.json", (c) => {
    description ??= JSON.stringify(describeApi(ROUTES, runtime.catalog));
    return c.body(description, 200, { "content-type": "application/json" });
  });
  app.notFound(() =>
    problemResponse(new Problem("NOT_FOUND", "There is no such route. GET /openapi.json lists them.")),
  );
  return app;
}

async function answer(route: Route, c: Context<{ Bindings: Env }>, runtime: Runtime): Promise<Response> {
  try {
    const { env, executionCtx } = c;
    const caller = callerOf(route, c);
    const waitUntil = (work: Promise<unknown>): void => executionCtx.waitUntil(work);
    const access = { env, tenant: caller.tenant, timeoutMs: runtime.storeTimeoutMs, waitUntil };
    const result = await route.handle({ c, runtime, access, caller });
    return result instanceof Response ? result : jsonResponse(result);
  } catch (error) {
    if (error instanceof UpstreamRefusal) return error.toResponse();
    if (error instanceof Problem) return refusal(route, error);
    const fault = logFault(`${route.id} failed`, error);
    return refusal(
      route,
      new Problem("INTERNAL", `The gate failed. Nothing may be acted on. Its log has this as fault ${fault}.`),
    );
  }
}

function callerOf({ keyHeader, roles }: Route, c: Context<{ Bindings: Env }>): KeyEntry {
  const key = keyHeader ? c.req.header(keyHeader) : /^bearer +(.+)$/i.exec(c.req.header("authorization") ?? "")?.[1];
  const hint = keyHeader ? `in the ${keyHeader} header` : "as `Authorization: Bearer KEY`";
  const caller = authenticate(c.env, key, hint);
  if (caller.role === "admin" || roles.includes(caller.role)) return caller;
  throw new Problem("FORBIDDEN", `A ${caller.role} key may not use this route.`);
}

function refusal({ keyHeader }: Route, problem: Problem): Response {
  if (!keyHeader) return problemResponse(problem);
  // Providers' SDKs show what they find under `error`.
  return problemResponse(problem, { error: { type: "assay_problem", code: problem.code, message: problem.message } });
}
