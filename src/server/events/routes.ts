import * as z from "zod";
import { patiently, type Route, route } from "../http/route.ts";
import { deadLetterSchema, listDeadLetters, replayDeadLetters } from "./dead-letters.ts";

export const eventRoutes: Route[] = [
  route(
    {
      id: "listDeadLetters",
      method: "GET",
      path: "/v1/dead-letters",
      summary: "List the statistics and entries that could not be stored",
      roles: [],
      query: z.strictObject({ after: z.string().max(100).optional() }),
      response: z.object({
        letters: z.array(deadLetterSchema),
        next: z.string().optional().describe("Pass it as `after` for the next page"),
      }),
    },
    ({ access, query }) => listDeadLetters(access, query.after),
  ),
  route(
    {
      id: "replayDeadLetters",
      method: "POST",
      path: "/v1/dead-letters/replay",
      summary: "Store up to 100 of them now",
      roles: [],
      response: z.object({ replayed: z.int(), hasMore: z.boolean() }),
    },
    (call) => replayDeadLetters(patiently(call)),
  ),
  route(
    {
      id: "flushEvents",
      method: "POST",
      path: "/v1/flush",
      summary: "Send what this isolate has gathered to the queue now, as before a stop",
      roles: [],
      response: z.object({ idleMs: z.int().optional().describe("How long ago it last sent anything") }),
    },
    async ({ access, runtime }) => ({ idleMs: await runtime.events.flushNow(access) }),
  ),
];
