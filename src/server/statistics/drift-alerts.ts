import type { Fields } from "../../analysis/distribution.ts";
import { driftBetween } from "../../analysis/drift.ts";
import { DAY, floorTo, HOUR, isoTime, MINUTE } from "../../values/time.ts";
import type { Stores } from "../platform/env.ts";
import { endpointsOf } from "../webhooks/endpoints.ts";
import type { NamedEvent } from "../webhooks/event.ts";
import { callWebhooks } from "../webhooks/webhooks.ts";
import type { Selection } from "./statistics.ts";

export const DRIFT_CHECKS_APART_MS = 5 * MINUTE;

export const wantsDriftAlerts = (stores: Stores): boolean => endpointsOf(stores, "drift.alert").length > 0;

/** Sets the last hour and the last day, each against the week before it. A field is reported at most once a day. */
export async function reportDrift(
  stores: Stores,
  contract: string,
  fieldsIn: (selection: Selection) => Fields,
  now: number,
): Promise<void> {
  const to = floorTo(now, MINUTE) + MINUTE;
  const drifts = [HOUR, DAY].flatMap((length) => {
    const from = to - length;
    const baseline = fieldsIn({ from: from - 7 * DAY, to: from, synthetic: false });
    return driftBetween(baseline, fieldsIn({ from, to, synthetic: false }));
  });
  const events = drifts
    .filter(({ alerts }) => alerts.length > 0)
    .map(
      ({ field, alerts }): NamedEvent => ({
        name: `${contract} ${field} ${floorTo(now, DAY)}`,
        event: {
          type: "drift.alert",
          timestamp: isoTime(now),
          data: { tenant: stores.tenant, contract, field, alerts },
        },
      }),
    );
  if (events.length > 0) await callWebhooks(stores, (webhooks) => webhooks.add(events));
}
