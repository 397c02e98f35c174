// The real gate on real bindings, with more contracts, a way to inject faults, and a window into its objects.
import shipped from "../../contracts/index.ts";
import { createGate, AssayLedger as Ledger } from "../../src/gate.ts";
import agents from "./agents.ts";
import extra from "./contracts.ts";
import { DEPLOYS } from "./deploys.ts";

export * from "../../src/objects.ts";

// Locally, the objects share this isolate, and so this clock.
const realNow = Date.now;
let clockOffset = 0;
Date.now = () => realNow() + clockOffset;

export class AssayLedger extends Ledger {
  #cursors;

  /** How many rows SQL has read since the last call. */
  takeRowsRead() {
    const { sql } = this.ctx.storage;
    if (!this.#cursors) {
      const exec = sql.exec.bind(sql);
      const counting = (...args) => {
        this.#cursors.push(exec(...args));
        return this.#cursors.at(-1);
      };
      Object.defineProperty(sql, "exec", { value: counting });
      this.#cursors = [];
    }
    return this.#cursors.splice(0).reduce((sum, { rowsRead }) => sum + rowsRead, 0);
  }

  alarmTime() {
    return this.ctx.storage.getAlarm();
  }
}

const gate = createGate({ contracts: [...shipped, ...extra, ...agents], storeTimeout: "4s", lease: "2s" });
// The same stores, from an isolate that has nothing in memory, and that gives up sooner.
const coldGate = () =>
  createGate({ contracts: [...shipped, ...extra, ...agents], storeTimeout: "1500ms", lease: "2s" });
const deployed = new Map();

function gateFor({ headers }) {
  const deploy = headers.get("x-deploy");
  if (!deploy) return headers.has("x-cold") ? coldGate() : gate;
  const [name, args = []] = JSON.parse(deploy);
  if (!deployed.has(deploy)) deployed.set(deploy, createGate({ contracts: [DEPLOYS[name](...args)] }));
  return deployed.get(deploy);
}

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

let queueFaults = "";

const TEST_ROUTES = {
  object: ({ binding, name, method, args = [] }, env) => env[binding].getByName(name)[method](...args),
  send: ({ body }, env) => env.ASSAY_EVENTS.send(body),
  "queue-faults": ({ faults }) => {
    queueFaults = faults;
  },
};

export default {
  async fetch(request, env, context) {
    if (request.headers.has("x-clock")) clockOffset = Number(request.headers.get("x-clock"));
    const route = TEST_ROUTES[request.url.split("/test/")[1]];
    if (route) return Response.json((await route(await request.json(), env)) ?? null);
    const faults = request.headers.get("x-faults");
    return gateFor(request).fetch(request, faults ? withFaults(env, faults, context) : env, context);
  },
  queue: (batch, env, context) => gate.queue(batch, queueFaults ? withFaults(env, queueFaults, context) : env, context),
};
