import * as z from "zod";
import { isObject } from "../../values/json.ts";
import { LIMITS } from "../../values/limits.ts";
import { Problem } from "../../values/problem.ts";
import { param, type Route, route } from "../http/route.ts";
import { pushRecords, removeRecord } from "./push-records.ts";

export const referenceRoutes: Route[] = [
  route(
    {
      id: "putReferences",
      method: "PUT",
      path: "/v1/references/{kind}",
      summary: "Add or replace records in the built-in store, all or none",
      roles: [],
      maxBytes: LIMITS.batchBytes,
      body: z.strictObject({ records: z.array(z.custom(isObject, "Expected an object").meta({ type: "object" })) }),
      response: z.object({ stored: z.int() }),
    },
    async (call) => {
      const { records } = call.body;
      if (records.length > LIMITS.recordsPerPush)
        throw new Problem("TOO_LARGE", `The list is past the limit of ${LIMITS.recordsPerPush} records.`);
      await pushRecords(call.runtime, call.access, param(call, "kind"), records);
      return { stored: records.length };
    },
  ),
  route(
    {
      id: "deleteReference",
      method: "DELETE",
      path: "/v1/references/{kind}/{id}",
      summary: "Remove a record, if it is there",
      roles: [],
      response: z.object({ removed: z.string() }),
    },
    async (call) => {
      await removeRecord(call.runtime, call.access, param(call, "kind"), param(call, "id"));
      return { removed: param(call, "id") };
    },
  ),
];
