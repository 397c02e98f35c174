import * as z from "zod";
import { DECISIONS } from "../engine/verdict/verdict.ts";
import { distributionSchema } from "./distribution.ts";

export const sampleSchema = z
  .object({
    id: z.string(),
    at: z.int(),
    decision: z.enum(DECISIONS),
    findings: z.array(z.object({ rule: z.string(), code: z.string(), path: z.string(), shadow: z.boolean() })),
    output: z.unknown().describe("Redacted field by field"),
  })
  .meta({ id: "Sample" });

/** What sets one line of traffic apart from another. */
export const seriesSchema = z.object({
  version: z.int(),
  hash: z.string().max(64),
  model: z.string().max(200),
  promptVersion: z.string().max(200),
  synthetic: z.boolean(),
});

/** The results of the verdicts of one series in one minute. Everything in it adds up, so it can be split and merged. */
const eventSchema = z.object({
  id: z.string().min(1).max(64),
  tenant: z.string().min(1).max(64),
  contract: z.string().min(1).max(64),
  series: seriesSchema,
  minute: z.int().min(0),
  /** Keys are parts joined by "|". See `Tally`. */
  counts: z.record(z.string(), z.number().min(0)),
  /** Watched fields. */
  fields: z.record(z.string(), distributionSchema),
  /** Accepted values that limits are learned from, with the quantile and days to learn. */
  history: z.record(z.string(), distributionSchema),
  learning: z.record(z.string(), z.object({ quantile: z.number(), days: z.number() })),
  samples: z.array(sampleSchema),
});

export const messageSchema = z.object({ format: z.literal(1), events: z.array(eventSchema) });

export type Sample = z.infer<typeof sampleSchema>;
export type Series = z.infer<typeof seriesSchema>;
export type RuleEvent = z.infer<typeof eventSchema>;
export type Message = z.infer<typeof messageSchema>;

/** Under the 128,000 bytes of a queue message, with room for its metadata. */
const MESSAGE_BYTES = 120_000;
const PARTS = ["counts", "fields", "history"] as const;

const bytesOf = (value: unknown): number => Buffer.byteLength(JSON.stringify(value));

/** Halves an event until each piece fits a message. */
function split(event: RuleEvent): RuleEvent[] {
  if (bytesOf(event) <= MESSAGE_BYTES) return [event];
  const half = (side: number): RuleEvent => {
    let index = 0;
    const isMine = (): boolean => index++ % 2 === side;
    const parts = PARTS.map((part) => [part, Object.fromEntries(Object.entries(event[part]).filter(isMine))]);
    return { ...event, ...Object.fromEntries(parts), samples: event.samples.filter(isMine), id: crypto.randomUUID() };
  };
  const pieces = PARTS.reduce((count, part) => count + Object.keys(event[part]).length, event.samples.length);
  return pieces > 1 ? [...split(half(0)), ...split(half(1))] : [];
}

/** Packs events into as few messages as the size limit allows. */
export function packMessages(events: RuleEvent[]): Message[] {
  const messages: Message[] = [];
  let room = 0;
  for (const event of events.flatMap(split)) {
    const bytes = bytesOf(event) + 1;
    if (bytes > room) {
      messages.push({ format: 1, events: [] });
      room = MESSAGE_BYTES;
    }
    messages.at(-1)?.events.push(event);
    room -= bytes;
  }
  return messages;
}
