// The real gate on real bindings, with more contracts, a way to inject faults, and a window into its objects.
import shipped from "../../contracts/index.ts";
import { createGate, AssayLedger as Ledger } from "../../src/gate.ts";
import extra from "./contracts.ts";

export { AssayRecords, AssayRetries, AssayReviews, AssaySettings, AssayStatistics } from "../../src/gate.ts";

export class AssayLedger extends Ledger {
  alarmTime() {
    return this.ctx.storage.getAlarm();
  }
}

const gate = createGate({ contracts: [...shipped, ...extra], storeTimeout: "4s", lease: "2s" });
// The same stores, from an isolate that has nothing in memory, and that gives up sooner.
const coldGate = () => createGate({ contracts: [...shipped, ...extra], storeTimeout: "1500ms", lease: "2s" });
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

const FAULTS = {
  fail: async () => Promise.reject(new Error("injected")),
  hang: () => sleep(20_000),
  "lose-reply": (real) => real().then(FAULTS.fail),
  "hang-after": (real) => real().then(FAULTS.hang),
  slow: (real) => sleep(700).then(real),
  // Lands after the caller has given up.
  late: (real, context) => {
    context.waitUntil(sleep(1_000).then(real));
    return FAULTS.fail();
  },
};

/** Each fault reads BINDING.method=mode. */
function withFaults(env, faults, context) {
  const faulty = { ...env };
  for (const fault of faults.split(",")) {
    const [binding, method, mode] = fault.split(/[.=]/);
    const wrap = (target) =>
      new Proxy(
        {},
        {
          get:
            (_, name) =>
            (...args) => {
              if (name === "getByName") return wrap(target.getByName(...args));
              return name === method ? FAULTS[mode](async () => target[name](...args), context) : target[name](...args);
            },
        },
      );
    faulty[binding] = wrap(faulty[binding]);
  }
  return faulty;
}

const TEST_ROUTES = {
  object: ({ binding, name, method, args = [] }, env) => env[binding].getByName(name)[method](...args),
  send: ({ body }, env) => env.ASSAY_EVENTS.send(body),
  "dead-letters": (_, env) => env.ASSAY_CACHE.get("dead-letters", "json"),
};

export default {
  async fetch(request, env, context) {
    const route = TEST_ROUTES[request.url.split("/test/")[1]];
    if (route) return Response.json((await route(await request.json(), env)) ?? null);
    const faults = request.headers.get("x-faults");
    return (request.headers.has("x-cold") ? coldGate() : gate).fetch(
      request,
      faults ? withFaults(env, faults, context) : env,
      context,
    );
  },
  queue(batch, env) {
    if (!batch.queue.endsWith("-dead")) return gate.queue(batch, env);
    return env.ASSAY_CACHE.put("dead-letters", JSON.stringify(batch.messages.map(({ body }) => body)));
  },
};
