import * as z from "zod";
import { type Duration, durationMs } from "../../values/time.ts";
import type { Stores } from "../platform/env.ts";
import { EVENT_TYPES, type EventType } from "./event.ts";

const endpointsSchema = z.array(
  z.strictObject({
    tenant: z.string(),
    url: z.url({ protocol: /^https?$/ }),
    /** The spec asks for 24 to 64 random bytes. */
    secret: z.string().regex(/^whsec_(?:[A-Za-z\d+/]{4}){8,}(?:[A-Za-z\d+/]{2}==|[A-Za-z\d+/]{3}=)?$/),
    events: z.array(z.enum(EVENT_TYPES)).default([...EVENT_TYPES]),
    claimOpenFor: z
      .string()
      .regex(/^\d{1,6}[smhd]$/)
      .default("1h")
      .transform((text) => durationMs(text as Duration)),
  }),
);

export type Endpoint = z.output<typeof endpointsSchema>[number];

/** `fault` names only the place, since the text holds secrets. */
function read(text: string): { endpoints: Endpoint[]; fault?: string } {
  try {
    return { endpoints: endpointsSchema.parse(JSON.parse(text)) };
  } catch (error) {
    const place = error instanceof z.ZodError ? ` at /${error.issues[0]?.path.join("/")}` : "";
    const fault = `ASSAY_WEBHOOKS is not a valid list of endpoints${place}.`;
    console.error(fault);
    return { endpoints: [], fault };
  }
}

const known = new Map<string, ReturnType<typeof read>>();

function configured({ env }: Pick<Stores, "env">): ReturnType<typeof read> {
  const text = String(env.ASSAY_WEBHOOKS ?? "[]");
  return known.getOrInsertComputed(text, () => read(text));
}

export const configurationFault = (stores: Stores): string | undefined => configured(stores).fault;

export function endpointsOf(stores: Stores, type?: EventType): Endpoint[] {
  const own = configured(stores).endpoints.filter(({ tenant }) => tenant === stores.tenant);
  return type ? own.filter(({ events }) => events.includes(type)) : own;
}
