import { afterAll, beforeAll } from "vitest";
import { startWorker } from "../../scripts/lib/local-worker.ts";
import { createClient } from "../../src/client/index.ts";
import { stringifyJson } from "../../src/values/json.ts";
import { durationMs } from "../../src/values/time.ts";
import { DEMO_REFERENCES } from "./cases.ts";

export const KEYS = {
  admin: { tenant: "acme", role: "admin", name: "admin" },
  caller: { tenant: "acme", role: "caller", name: "backend" },
  reviewer: { tenant: "acme", role: "reviewer", name: "first-reviewer" },
  "reviewer-2": { tenant: "acme", role: "reviewer", name: "second-reviewer" },
  stranger: { tenant: "globex", role: "admin", name: "admin" },
};

export const ledgerOf = (claim) => `acme/${claim.key.split("-", 2).join("-")}`;

export const unique = () => crypto.randomUUID().toUpperCase();

/** The gate's time, which each request carries to it. It runs on from wherever it is put. */
function newClock() {
  const clock = {
    offset: 0,
    now: () => Date.now() + clock.offset,
    set(time) {
      clock.offset = time - Date.now();
    },
    wait(duration) {
      clock.offset += durationMs(duration);
    },
  };
  return clock;
}

export async function startGate(options = {}, clock = newClock()) {
  const logs = [];
  const worker = await startWorker({
    main: "test/support/worker.ts",
    keys: KEYS,
    onLog: (line) => logs.push(line),
    ...options,
  });

  async function call(method, path, body?, { key = "admin", headers = {}, faults, cold } = {}) {
    const response = await fetch(worker.url + path, {
      method,
      headers: {
        ...(key && { authorization: `Bearer ${key}` }),
        ...(faults && { "x-faults": faults }),
        ...(cold && { "x-cold": "1" }),
        ...(clock.offset && { "x-clock": String(clock.offset) }),
        ...headers,
      },
      body: typeof body === "string" || body instanceof Uint8Array || body === undefined ? body : stringifyJson(body),
    });
    const text = await response.text();
    return {
      status: response.status,
      headers: response.headers,
      text,
      body: /json\b/.test(response.headers.get("content-type") ?? "") ? JSON.parse(text) : text,
    };
  }

  const gate = {
    ...worker,
    logs,
    clock,
    call,
    client: (key = "admin") => createClient({ url: worker.url, key }),
    get: async (path, options?) => (await call("GET", path, undefined, options)).body,
    post: (contract, request, options?) => call("POST", `/v1/contracts/${contract}/validate`, request, options),
    validate: async (contract, request, options?) => (await gate.post(contract, request, options)).body,
    batch: async (contract, items, options?) =>
      (await call("POST", `/v1/contracts/${contract}/validate/batch`, { items }, options)).body.results,
    put: (kind, records, options?) => call("PUT", `/v1/references/${kind}`, { records }, options),
    settle: (verdict, action, body = {}, options?) =>
      call("POST", `/v1/claims/${verdict.claim.key}/${action}`, { verdictId: verdict.id, ...body }, options),
    object: async (binding, name, method, ...args) =>
      (await call("POST", "/test/object", { binding, name, method, args })).body,
    async loadReferences(options?) {
      for (const [kind, records] of Object.entries(DEMO_REFERENCES)) await gate.put(kind, records, options);
    },
    /** A new wallet, and a function that makes a payout request against it. */
    async wallet(left) {
      const id = unique();
      const setLeft = (amount) => gate.put("wallet", [{ id, left: amount }]);
      await setLeft(left);
      return {
        id,
        setLeft,
        pay: (amount, number = unique(), more = {}) => ({ output: { wallet: id, number, amount, ...more } }),
      };
    },
  };
  return gate;
}

/** One gate for the tests of a file. */
export function useGate(options = () => ({})) {
  const gate = {};
  beforeAll(async () => {
    Object.assign(gate, await startGate(await options()));
    await gate.loadReferences();
  });
  afterAll(() => gate.stop());
  return gate;
}
