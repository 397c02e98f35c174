export { CallStoppedError, type GuardOptions, NotCarriedOut } from "../guard.ts";
export { guard } from "./guard.ts";
export { assayMiddleware, type MiddlewareOptions, OutputStoppedError } from "./middleware.ts";
