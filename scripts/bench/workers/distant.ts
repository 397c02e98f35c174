// Either Worker, with every call to a binding taking 10 ms longer, as a round trip would.
import { workerOf } from "./either.ts";

export * from "./assay.ts";
export * from "./baseline.ts";

const ROUND_TRIP_MS = 10;

type Binding = Record<string, (...args: unknown[]) => unknown>;

function distant(binding: Binding): Binding {
  const methodNamed =
    (name: string) =>
    (...args: unknown[]): unknown =>
      name === "getByName"
        ? distant(binding[name]?.(...args) as Binding)
        : scheduler.wait(ROUND_TRIP_MS).then(() => binding[name]?.(...args));
  return new Proxy({}, { get: (_, name) => (name === "then" ? undefined : methodNamed(String(name))) });
}

function withDistantBindings(env: object): never {
  const entries = Object.entries(env).map(([name, value]) => [
    name,
    typeof value === "object" ? distant(value) : value,
  ]);
  return Object.fromEntries(entries) as never;
}

export default {
  fetch: (request: Request, env: object, context: ExecutionContext) =>
    workerOf(env).fetch(request, withDistantBindings(env), context),
  queue: (batch: never, env: never) => workerOf(env).queue(batch, env),
};
