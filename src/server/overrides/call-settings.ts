import { type Call, servedOf } from "../http/route.ts";
import { callObject } from "../platform/call.ts";
import type { Settings } from "./settings.ts";

/** A change shows at once in the isolate that made it, also if its reply is lost. */
export async function callSettings<Result>(
  call: Call,
  action: (settings: Settings) => Result,
): Promise<Awaited<Result>> {
  const { access, runtime } = call;
  const { name } = servedOf(call);
  try {
    return await callObject(access, access.env.ASSAY_SETTINGS, name, action);
  } finally {
    if (call.c.req.method !== "GET") runtime.controls.forget(access.tenant, name);
  }
}
